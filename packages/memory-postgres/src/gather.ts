/** Bounds the work of one statement. A question over 100 entities asks for 25,600 rows at first. */
const ROWS_AT_ONCE = 30_000;

interface Waiting<Call, Result> {
  call: Call;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

export interface Gathering<Call, Result> {
  /** Calls with equal keys can share a statement. */
  keyOf(call: Call): string;
  /** The most rows that a call can give. */
  rowsOf(call: Call): number;
  /** Answers the first call, and as many of the next as it likes. It is asked again for the rest. */
  answer(calls: [Call, ...Call[]]): Promise<Result[]>;
}

/** Answers together the calls that are made in one synchronous run. A call on its own waits only for a microtask. */
export function gather<Call, Result>({
  keyOf,
  rowsOf,
  answer,
}: Gathering<Call, Result>): (call: Call) => Promise<Result> {
  const groups = new Map<string, { waiting: Waiting<Call, Result>[]; rows: number }>();

  async function send(waiting: Waiting<Call, Result>[]): Promise<void> {
    try {
      while (waiting.length > 0) {
        const results = await answer(waiting.map(({ call }) => call) as [Call, ...Call[]]);
        for (const [i, { resolve }] of waiting.splice(0, results.length).entries())
          resolve(results[i] as Result);
      }
    } catch (error) {
      for (const { reject } of waiting) reject(error);
    }
  }

  return (call) =>
    new Promise((resolve, reject) => {
      const key = keyOf(call);
      let group = groups.get(key);
      if (!group || group.rows >= ROWS_AT_ONCE) {
        const waiting: Waiting<Call, Result>[] = [];
        group = { waiting, rows: 0 };
        groups.set(key, group);
        queueMicrotask(() => {
          groups.delete(key);
          void send(waiting);
        });
      }
      group.waiting.push({ call, resolve, reject });
      group.rows += rowsOf(call);
    });
}
