// A frame with a process of its own hears of its size some milliseconds after its parent has laid it out.

/** A frame that the browser is not drawing, or that has been resized since, never gets the width. */
const LONGEST_WAIT_MS = 500;
/** A look that comes later than this is put down to load, and uses up no more of the wait. */
const LONGEST_STEP_MS = 25;

/** Calls `then` as soon as this window is `width` wide. */
export function whenWide(width: number, then: () => void, left = LONGEST_WAIT_MS, last = performance.now()): void {
  const now = performance.now();
  // Timers that a browser holds back for a hidden frame are not load.
  left -= now - last > LONGEST_WAIT_MS ? left : Math.min(now - last, LONGEST_STEP_MS);
  // Zoom can round the two apart.
  if (Math.abs(innerWidth - width) <= 1 || left <= 0) then();
  // `resize` would wait for the next paint.
  else setTimeout(whenWide, 0, width, then, left, now);
}
