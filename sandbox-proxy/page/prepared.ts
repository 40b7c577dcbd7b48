// Origins loaded ahead: a spare proxy loads a frame at each origin that it expects to need, since navigating there is
// about half of a view's start.

import { ViewFrame } from './view-frame.js';
import { viewOriginFor } from './view-origin.js';

const TIDY_MS = 100;

/** By identity. They wait in a closed shadow root, where neither a selector nor `parent.frames` finds them. */
const waiting = new Map<string, ViewFrame>();
const holder = document.createElement('div');
const holderRoot = holder.attachShadow({ mode: 'closed' });
/** The latest list to prepare, until a view comes. */
let wanted: string[] | undefined;

/** Loads one at a time, since a running view shares this thread. A failure is reported when a view needs the frame. */
export async function prepare(pageOrigin: string, template: string, identities: string[]): Promise<void> {
  wanted = identities;
  for (const [identity, { element }] of waiting) {
    if (!identities.includes(identity) && waiting.delete(identity)) element.remove();
  }
  holder.style.visibility = 'hidden';
  if (!holder.isConnected) document.documentElement.append(holder);
  for (const identity of identities) {
    const viewOrigin = await viewOriginFor(pageOrigin, template, identity).catch(() => undefined);
    if (wanted !== identities || !viewOrigin) return;
    if (waiting.has(identity)) continue;
    const frame = new ViewFrame(viewOrigin);
    waiting.set(identity, frame);
    frame.load(holderRoot);
    await frame.loaded;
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
  setTimeout(() => holder.remove(), TIDY_MS);
  return usable;
}
