import { once } from "node:events";
import { type EntityKey, isMemoryError, MemoryError, withTimeout } from "@casemem/core";
import { sqlState } from "@casemem/core/internal";
import type { PoolClient, QueryResult } from "pg";
import { cancelStatement } from "./cancel.js";
import { Database, type Query, statement, type Work } from "./database.js";
import { isServerAnswer } from "./errors.js";
import type { Settings } from "./settings.js";
import { Shares } from "./shares.js";

export type Lease = [client: PoolClient, release: (destroy?: boolean) => void];

/** Where connections come from. */
export interface Pool {
  location: string;
  size: number;
  lease(): Promise<Lease>;
  /** Only a pool of the store's own has these. */
  connect?(): Promise<void>;
  close?(): Promise<void>;
}

const TENANT_NOT_SET = "CM001";
const CANCEL_WAIT_MS = 1000;

/** Has the server end a transaction whose client fell silent, and with it the locks that it holds. */
function endIfIdleSql(timeoutMs: number): string {
  return `SET LOCAL idle_in_transaction_session_timeout = ${Math.ceil(timeoutMs)}`;
}

/** Runs each call on a connection from a pool. */
export class PooledDatabase extends Database {
  readonly #lease: () => Promise<Lease>;
  readonly #shares: Shares;
  /**
   * Whether connections default to read committed. At a stricter level, a statement that waited
   * for a migration to rewrite a table finds it empty.
   */
  readCommitted = true;
  readonly #closing = new AbortController();

  constructor({ location, size, lease }: Pool, settings: Settings) {
    super(location, settings);
    this.#lease = lease;
    this.#shares = new Shares(size, settings.timeoutMs);
  }

  readonly query: Query = (sql, values) => this.borrow((query) => query(sql, values));

  override async read<Row extends unknown[]>(
    sql: string,
    values: [tenantId: string, ...unknown[]],
  ): Promise<Row[]> {
    if (!this.rowSecurity && this.readCommitted) {
      try {
        return await this.query<Row>(sql, values);
      } catch (error) {
        if (sqlState(error) !== TENANT_NOT_SET) throw error;
        this.rowSecurity = true;
      }
    }
    return super.read<Row>(sql, values);
  }

  override mutate<T>(
    change: "write" | "edit",
    entities: readonly EntityKey[],
    work: (query: Query, rowSecurity: boolean) => Promise<T>,
  ): Promise<T> {
    return this.inShareOf((entities[0] as EntityKey).tenantId, () => super.mutate(change, entities, work));
  }

  /** For `work` that may wait for a lock while it has a connection. */
  async inShareOf<T>(tenantId: string, work: () => Promise<T>): Promise<T> {
    const giveBack = await this.#shares.take(tenantId).catch(this.#noConnection);
    return work().finally(giveBack);
  }

  transaction<T>(prelude: string, work: Work<T>, timeoutMs: number = this.timeoutMs): Promise<T> {
    return this.borrow(async (query) => {
      // Each statement must see what was committed while an earlier one waited for a lock.
      const rows = await query(
        `BEGIN ISOLATION LEVEL READ COMMITTED; ${endIfIdleSql(this.timeoutMs)}; ${prelude}`,
      );
      const result = await work(query, rows);
      await query("COMMIT");
      return result;
    }, timeoutMs);
  }

  get isClosing(): boolean {
    return this.#closing.signal.aborted;
  }

  /** For a statement that may take hours, outside any transaction. The store does not wait for it to close. */
  async runToItsEnd(sql: string): Promise<void> {
    const [client, release] = await this.#acquire();
    const { signal } = this.#closing;
    try {
      signal.throwIfAborted();
      const closed = once(signal, "abort").then(() => signal.throwIfAborted());
      await Promise.race([client.on("error", () => {}).query(sql), closed]);
    } finally {
      release(true);
    }
  }

  /** Lets go of the connections that `runToItsEnd` has. */
  beginClosing(): void {
    this.#closing.abort();
  }

  /** Lends a connection for the time of `work`. One that fell silent or failed is not used again. */
  async borrow<T>(work: (query: Query) => Promise<T>, timeoutMs: number = this.timeoutMs): Promise<T> {
    const [client, release] = await this.#acquire();
    let broken = false;
    let cancelled: Promise<void> | undefined;
    // Unheard, a lost connection would end the process. The query under way rejects as well.
    const onError = () => {
      broken = true;
    };
    client.on("error", onError);
    const query: Query = async (text, values) => {
      const result: QueryResult | QueryResult[] = await withTimeout("Postgres", timeoutMs, () =>
        client.query(statement(text, values)),
      ).catch((error) => {
        if (broken || isServerAnswer(error)) throw error;
        broken = true;
        // Cancelling a COMMIT that waits for a standby would let a repeated erasure succeed without one.
        if (text !== "COMMIT")
          cancelled = cancelStatement(client, Math.min(CANCEL_WAIT_MS, this.timeoutMs / 2));
        throw error;
      });
      return (Array.isArray(result) ? result.at(-1) : result).rows;
    };
    try {
      return await work(query);
    } catch (error) {
      if (!broken) await query("ROLLBACK").catch(onError);
      throw error;
    } finally {
      const giveBack = () => {
        client.off("error", onError);
        release(broken);
      };
      // PgBouncer passes a cancellation on only while its client is connected.
      if (cancelled) void cancelled.then(giveBack);
      else giveBack();
    }
  }

  #acquire(): Promise<Lease> {
    return withTimeout<Lease>("Postgres", this.timeoutMs, async (signal) => {
      const [client, release] = await this.#lease();
      if (signal.aborted) release();
      return [client, release];
    }).catch(this.#noConnection);
  }

  readonly #noConnection = (error: unknown): never => {
    if (!isMemoryError(error)) throw error;
    throw new MemoryError(
      "UNAVAILABLE",
      `No connection to Postgres came free or opened within ${this.timeoutMs} ms. Check that it is running, or raise poolSize or timeoutMs.`,
    );
  };
}
