// A frame with a process of its own hears of its size some milliseconds after its parent has laid it out.

/** A frame that the browser is not drawing, or that has been resized since, never gets the width. */
const LONGEST_WAIT_MS = 500;

/** Calls `then` as soon as this window is `width` wide. */
export function whenWide(width: number, then: () => void, deadline = performance.now() + LONGEST_WAIT_MS): void {
  // Zoom can round the two apart.
  if (Math.abs(innerWidth - width) <= 1 || performance.now() > deadline) then();
  // `resize` would wait for the next paint.
  else setTimeout(whenWide, 0, width, then, deadline);
}
