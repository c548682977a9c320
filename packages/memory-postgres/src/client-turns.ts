import type { Client, QueryArrayConfig, QueryResult } from "pg";

type Send = (statement: QueryArrayConfig<unknown[]>) => Promise<QueryResult | QueryResult[]>;

const lastTurns = new WeakMap<Client, Promise<unknown>>();

async function withOthersHeldBack<T>(client: Client, work: (send: Send) => Promise<T>): Promise<T> {
  const own = Object.getOwnPropertyDescriptor(client, "query");
  const send = client.query.bind(client) as (...args: unknown[]) => Promise<QueryResult>;
  const heldBack: (() => void)[] = [];
  function holdBack(...args: unknown[]): unknown {
    const result = new Promise((resolve) => heldBack.push(() => resolve((async () => send(...args))())));
    // pg hands back a cursor or a stream itself.
    return typeof (args[0] as { submit?: unknown })?.submit === "function" ? args[0] : result;
  }
  Object.assign(client, { query: holdBack });
  try {
    return await work(send);
  } finally {
    if (own) Object.defineProperty(client, "query", own);
    else Reflect.deleteProperty(client, "query");
    for (const release of heldBack) release();
  }
}

/**
 * Gives `work` the application's client to itself, and sends the application's statements afterwards, in order.
 * In between, one would be undone with our savepoint, or as a ROLLBACK leave the rest of a write to commit alone.
 */
export function exclusively<T>(client: Client, work: (send: Send) => Promise<T>): Promise<T> {
  const take = (): Promise<T> => withOthersHeldBack(client, work);
  const turn = (lastTurns.get(client) ?? Promise.resolve()).then(take);
  // Only its end is kept, since its result may hold memories.
  const ignore = (): void => {};
  lastTurns.set(client, turn.then(ignore, ignore));
  return turn;
}
