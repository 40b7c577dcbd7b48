// A wait that stretches while the machine is busy, so that a deadline does not take load for a fault.

const TICK_MS = 50;
/** What a tick that came late counts for. It is not nothing, since a hidden tab's are all late. */
const LATE_TICK_MS = 10;

/** Resolves after `ms` on an idle machine, or early once `isNeeded` is false. */
export async function patience(ms: number, isNeeded = (): unknown => true): Promise<void> {
  while (ms > 0 && isNeeded()) {
    const start = performance.now();
    await new Promise((resolve) => setTimeout(resolve, TICK_MS));
    ms -= performance.now() - start < TICK_MS * 1.5 ? TICK_MS : LATE_TICK_MS;
  }
}
