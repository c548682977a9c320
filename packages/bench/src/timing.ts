export type Task = (round: number) => unknown;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Median milliseconds of each task. They take turns, a block of rounds each, so that a busy moment hits all alike.
 * A task may return its own time, to leave its set-up out.
 */
export async function interleave<Name extends string>(
  tasks: Record<Name, Task>,
  { rounds, block = 1, warmUp = 0 }: { rounds: number; block?: number; warmUp?: number },
): Promise<Record<Name, number>> {
  const runs = Object.entries<Task>(tasks).map(([name, task]) => ({ name, task, times: [] as number[] }));
  for (let first = 0; first < warmUp + rounds; first += block) {
    for (const { task, times } of runs) {
      for (let round = first; round < first + block; round++) {
        const start = performance.now();
        const result = await task(round);
        if (round >= warmUp) times.push(result instanceof OwnTime ? result.ms : performance.now() - start);
      }
    }
  }
  return Object.fromEntries(runs.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

class OwnTime {
  constructor(readonly ms: number) {}
}

/** Times just `work`, as the result of a task. */
export async function only(work: () => unknown): Promise<unknown> {
  return new OwnTime(await timed(work));
}

/** The longest that `work` keeps the event loop from turning, in milliseconds. */
export async function longestStall(work: () => Promise<unknown>): Promise<number> {
  let last = performance.now();
  let longest = 0;
  const tick = (): void => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  await work().finally(() => clearInterval(timer));
  tick();
  return longest;
}
