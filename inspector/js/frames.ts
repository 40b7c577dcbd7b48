// Proxy frames. They are made here, and not in Rust, so that the first can load while the wasm compiles.

import { sandboxName } from '../../sandbox-proxy/page/messages.js';
import proxyPage from './generated/sandbox-proxy.html';

/** `load` and `message` come from the proxy; `top` means that its view posted to this page directly. */
type Signal = [name: 'load' | 'message' | 'top', data?: unknown, port?: MessagePort];
export type FrameListener = (...signal: Signal) => void;

export class ProxyFrame {
  readonly #element = document.createElement('iframe');
  readonly #origin: string;
  readonly #garage: ShadowRoot;
  #listener: FrameListener | undefined;
  /** What a spare said before it had a view. */
  #backlog: Signal[] = [];
  /** For a spare, once it speaks. */
  #preparation: unknown;
  /** A prepared proxy's port, which is quicker than its window. */
  #shortcut: MessagePort | undefined;

  constructor(
    readonly url: string | undefined,
    allow: string,
    parent: ParentNode,
    garage: ShadowRoot,
  ) {
    const element = this.#element;
    this.#garage = garage;
    this.#origin = url ? new URL(url).origin : 'null';
    element.title = 'App sandbox';
    element.referrerPolicy = 'no-referrer';
    // A srcdoc frame would take this page's origin, so only a frame with a URL may keep its own.
    element.sandbox = url ? 'allow-scripts allow-same-origin allow-forms' : 'allow-scripts allow-forms';
    // An opaque origin matches no allowlist but `*`.
    if (allow) element.allow = url ? allow : allow.replace(/(?=;)|$/g, ' *');
    if (url) element.src = url;
    else element.srcdoc = proxyPage;
    element.onload = () => this.#signal('load');
    addEventListener('message', this);
    parent.append(element);
  }

  get isRemoved(): boolean {
    return !this.#element.parentNode;
  }

  /** It loaded and never spoke. Its URL may work by now, so it is no use as a spare. */
  get isMute(): boolean {
    return this.#backlog.length > 0 && this.#backlog.every(([name]) => name === 'load');
  }

  handleEvent(event: MessageEvent): void {
    const { source, origin, ports } = event;
    const proxy = this.#element.contentWindow;
    if (!proxy || !source) return;
    if (source !== proxy || origin !== this.#origin) {
      if ((source as Window).parent === proxy) this.#signal('top');
      return;
    }
    const name = sandboxName(event);
    // A proxy that has reloaded has lost its end of the port.
    if (name === 'prepared' || name === 'proxy-ready') this.#shortcut = ports[0];
    if (name !== 'prepared') this.#signal('message', event.data, ports[0]);
  }

  #signal(...signal: Signal): void {
    if (this.#listener) this.#listener(...signal);
    else if (this.#backlog.length < 8) this.#backlog.push(signal);
    if (this.#preparation) this.prepare(this.#preparation);
  }

  prepare(message: unknown): void {
    const hasSpoken = this.#backlog.some(([name]) => name === 'message');
    this.#preparation = hasSpoken ? undefined : message;
    if (hasSpoken) this.post(message);
  }

  listen(slot: Element, listener: FrameListener): void {
    if (this.#element.parentNode !== slot) slot.moveBefore(this.#element, null);
    // The listener's owner is still being built.
    queueMicrotask(() => {
      if (this.isRemoved) return;
      this.#listener = listener;
      for (const signal of this.#backlog.splice(0)) this.#listener?.(...signal);
    });
  }

  post(message: unknown): void {
    if (this.#shortcut) this.#shortcut.postMessage(message);
    else this.#element.contentWindow?.postMessage(message, this.url ? this.#origin : '*');
  }

  park(): void {
    if (movesKeepFrames && this.#element.isConnected) this.#garage.moveBefore(this.#element, null);
  }

  remove(): void {
    this.#listener = undefined;
    removeEventListener('message', this);
    this.#shortcut?.close();
    this.#element.remove();
  }
}

/** Firefox has `moveBefore`, but reloads a frame that it moves. */
export const movesKeepFrames =
  typeof Element !== 'undefined' && 'moveBefore' in Element.prototype && !CSS.supports('-moz-appearance', 'none');

/** One element's frames. The spare and closing ones wait in a closed shadow root, where no selector finds them. */
export class Frames {
  static readonly #withSpares = new Set<Frames>();
  readonly #garage: ShadowRoot;
  #spare: ProxyFrame | undefined;
  #open: ProxyFrame[] = [];

  constructor(garage: HTMLElement) {
    this.#garage = garage.attachShadow({ mode: 'closed' });
  }

  warm(url: string | undefined): void {
    if (!movesKeepFrames || (this.#spare && this.#spare.url === url && !this.#spare.isMute)) return;
    this.dropSpare();
    Frames.#withSpares.add(this);
    try {
      this.#spare = new ProxyFrame(url, '', this.#garage, this.#garage);
    } catch {
      // The page forbids it. The same error is reported when a view needs a frame.
    }
  }

  prepareSpare(message: unknown): void {
    this.#spare?.prepare(message);
  }

  open(url: string | undefined, allow: string, slot: Element, listener: FrameListener): ProxyFrame {
    // Permissions are fixed when a frame loads, so only a view that needs none can have the spare.
    const spare = !allow && this.#spare?.url === url && !this.#spare?.isMute ? this.#spare : undefined;
    if (spare) this.#spare = undefined;
    const frame = spare ?? new ProxyFrame(url, allow, slot, this.#garage);
    frame.listen(slot, listener);
    this.#open = [...this.#open.filter((other) => !other.isRemoved), frame];
    return frame;
  }

  static dropSpares(): void {
    for (const frames of Frames.#withSpares) frames.dropSpare();
  }

  dropSpare(): void {
    Frames.#withSpares.delete(this);
    this.#spare?.remove();
    this.#spare = undefined;
  }

  close(): void {
    this.dropSpare();
    for (const frame of this.#open.splice(0)) frame.remove();
  }
}
