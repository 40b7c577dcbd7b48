// One element's proxy frames. The spare and closing ones wait in a closed shadow root, where no selector finds them.

import { ProxyFrame, type FrameListener } from './proxy-frame.js';
import { Spare } from './spare.js';

export class Frames {
  readonly spare: Spare;
  readonly #offscreen: ShadowRoot;
  #open: ProxyFrame[] = [];

  constructor(root: ShadowRoot) {
    const holder = root.appendChild(document.createElement('div'));
    holder.style.cssText = 'position:absolute;width:0;height:0;overflow:hidden;visibility:hidden';
    this.#offscreen = holder.attachShadow({ mode: 'closed' });
    this.spare = new Spare(this.#offscreen);
  }

  open(url: string | undefined, allow: string, slot: Element, listener: FrameListener): ProxyFrame {
    // Permissions are fixed when a frame loads, so only a view that needs none can have the spare.
    const spare = allow ? undefined : this.spare.take(url, slot, listener);
    const frame = spare ?? Object.assign(new ProxyFrame(url, allow, slot, this.#offscreen), { listener });
    this.#open = [...this.#open.filter((other) => !other.isRemoved), frame];
    return frame;
  }

  close(): void {
    this.spare.drop();
    for (const frame of this.#open.splice(0)) frame.remove();
  }
}
