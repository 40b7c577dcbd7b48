// The frame that holds a view, and the frames that a spare proxy loads at the origins it expects to need.

import { whenWide } from './size.js';
import { viewOriginFor } from './view-origin.js';

const TIDY_MS = 100;

export class ViewFrame {
  // The runtime reads its parent's origin from the frame's name.
  readonly element = Object.assign(document.createElement('iframe'), { name: window.origin });
  /** Loads of the frame that the view's runtime has not claimed as its own. */
  strangeLoads = 0;
  /** The copy of this page at the view's origin has asked for its HTML. */
  isReady = false;

  constructor(readonly origin = 'null') {
    this.element.sandbox.add('allow-scripts', 'allow-forms');
    if (origin === 'null') return;
    this.strangeLoads--;
    this.element.sandbox.add('allow-same-origin');
  }

  /** An opaque frame loads `html`. Any other loads the copy of this page at its origin. */
  load(parent: ParentNode, html = ''): void {
    const { element, origin } = this;
    parent.append(element);
    // A frame that navigates before it is laid out may run its first script with no size.
    element.getBoundingClientRect();
    // The blank document has had its `load` by now.
    element.addEventListener('load', () => this.strangeLoads++);
    if (origin === 'null') element.srcdoc = html;
    else element.src = origin + location.pathname + location.search;
  }

  sent(event: MessageEvent): boolean {
    return event.source !== null && event.source === this.element.contentWindow && event.origin === this.origin;
  }

  /** The element's word on the size stands until this window has it too. */
  startAt([width, height]: [number, number]): void {
    const { style } = this.element;
    Object.assign(style, { width: `${width}px`, height: `${height}px` });
    whenWide(width, () => (style.cssText = ''));
  }
}

/** By identity. They wait in a closed shadow root, where neither a selector nor `parent.frames` finds them. */
const waiting = new Map<string, ViewFrame>();
const garage = document.createElement('div');
const garageRoot = garage.attachShadow({ mode: 'closed' });
/** The latest list to prepare, until a view comes. */
let wanted: string[] | undefined;

/** Loads one at a time, since a running view shares this thread. A failure is reported when a view needs the frame. */
export async function prepare(pageOrigin: string, template: string, identities: string[]): Promise<void> {
  wanted = identities;
  for (const [identity, { element }] of waiting) {
    if (!identities.includes(identity) && waiting.delete(identity)) element.remove();
  }
  garage.style.visibility = 'hidden';
  if (!garage.isConnected) document.documentElement.append(garage);
  for (const identity of identities) {
    const viewOrigin = await viewOriginFor(pageOrigin, template, identity).catch(() => undefined);
    if (wanted !== identities || !viewOrigin) return;
    if (waiting.has(identity)) continue;
    const frame = new ViewFrame(viewOrigin);
    waiting.set(identity, frame);
    frame.load(garageRoot);
    await new Promise((resolve) => frame.element.addEventListener('load', resolve));
  }
}

export function noteReady(event: MessageEvent): void {
  for (const frame of waiting.values()) frame.isReady ||= frame.sent(event);
}

/** The frame for this identity, unless it loaded and never spoke. */
export function takePrepared(identity: string | undefined): ViewFrame | undefined {
  const frame = identity === undefined ? undefined : waiting.get(identity);
  const usable = frame && (frame.isReady || frame.strangeLoads < 0) ? frame : undefined;
  if (usable) document.body.moveBefore(usable.element, null);
  wanted = undefined;
  // The policy that comes next would report a frame that is still loading. The rest can go once the view is running.
  for (const other of waiting.values()) if (other !== usable && !other.isReady) other.element.remove();
  waiting.clear();
  setTimeout(() => garage.remove(), TIDY_MS);
  return usable;
}
