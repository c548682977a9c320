import { setImmediate as nextRound } from "node:timers/promises";

/** A round of the event loop that is this short did nothing, or only accepted a connection. */
const IDLE_ROUND_MS = 0.1;
const LONGEST_WAIT_MS = 1_000;
/** What a first step, whose beginning is not known, is taken to have lasted. */
const USUAL_STEP_MS = 10;
export const WORK_SLICE_MS = 10;

/**
 * Lets the event loop turn until it is idle, or until others have had as long as the work that began at `busySince`.
 * One round is not enough: a request takes several, and Node accepts only one connection in each.
 */
export async function untilOthersHaveRun(busySince: number): Promise<void> {
  await nextRound();
  let now = performance.now();
  const busyMs = Math.min(now - busySince, LONGEST_WAIT_MS);
  const end = now + busyMs;
  // Work that waits here looks idle, so of two that wait, the lighter must go on first.
  const idleRounds = 2 + Math.min(busyMs / 4, 8);
  for (let idle = 0; idle < idleRounds && now < end; ) {
    const before = now;
    await nextRound();
    now = performance.now();
    idle = now - before < IDLE_ROUND_MS ? idle + 1 : 0;
  }
}

let queue: Promise<void> = Promise.resolve();
let lastResumedAt = 0;

/** Await it between the steps of long work. However many such works there are, others run between any two steps. */
export function giveWay(): Promise<void> {
  const now = performance.now();
  if (now - lastResumedAt > 2 * LONGEST_WAIT_MS) lastResumedAt = now - USUAL_STEP_MS;
  queue = queue.then(async () => {
    await untilOthersHaveRun(lastResumedAt);
    lastResumedAt = performance.now();
  });
  return queue;
}

/** Runs the steps to their end, and lets other work run between slices of them. */
export async function inSlices<T>(steps: Generator<unknown, T>): Promise<T> {
  for (let sliceEnd = performance.now() + WORK_SLICE_MS; ; ) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < sliceEnd) continue;
    await giveWay();
    sliceEnd = performance.now() + WORK_SLICE_MS;
  }
}

/** Runs the steps to their end, with no pause. */
export function atOnce<T>(steps: Generator<unknown, T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
