// Tells a view's origin that does not work from one that is slow to start.

import { patience } from './patience.js';
import type { ViewFrame } from './view-frame.js';

/** How long after a frame's `load` its message may still be on the way. */
export const GRACE_MS = 1000;
/** How much longer than this page's own origin a view's may take to answer. */
const LAG_MS = 3000;

const answers = (asked: string): Promise<boolean> =>
  fetch(asked + location.pathname, { method: 'HEAD', mode: 'no-cors', cache: 'no-store' }).then(
    () => true,
    () => false,
  );

/** Resolves once the frame has spoken, or there is evidence that it never will. */
export async function outwait(frame: ViewFrame, isSilent: () => unknown): Promise<void> {
  await patience(GRACE_MS, isSilent);
  if (!isSilent()) return;
  const answer = answers(frame.origin);
  // This origin is known to work, so it shows how slow the machine is, and whether a policy forbids asking.
  const canAsk = await answers(origin);
  const lag = patience(LAG_MS, isSilent);
  if (!(await (canAsk ? Promise.race([answer, lag]) : lag))) return;
  // Something is served there. Whether it is this page shows once it has loaded.
  await frame.loaded;
  await patience(GRACE_MS, isSilent);
}
