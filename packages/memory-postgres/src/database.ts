import { type EntityKey, isMemoryError, MemoryError, withTimeout } from "@casemem/core";
import type { CustomTypesConfig, PoolClient, QueryResult } from "pg";
import type { DataSource } from "typeorm";
import { cancelStatement } from "./cancel.js";
import { isServerAnswer, sqlState } from "./errors.js";
import { CURRENT, type Format } from "./format.js";
import { lockEntitiesSql } from "./locks.js";
import type { Settings } from "./settings.js";

/** Runs SQL, and resolves to the last statement's rows, each an array of columns. */
export type Query = <Row extends unknown[]>(sql: string, values?: unknown[]) => Promise<Row[]>;

type Lease = [client: PoolClient, release: (destroy: boolean) => void];

/** For a statement that reads or rewrites a whole table. */
export const REWRITE_TIMEOUT_MS: number = 24 * 3_600_000;

const TENANT_NOT_SET = "CM001";
const CANCEL_WAIT_MS = 1000;
const asText = (value: string) => value;
// By type oid. Ours, because an application may have changed the driver's global parsers.
const PARSERS: Record<number, (value: string) => unknown> = {
  16: (value) => value === "t",
  20: Number,
  23: Number,
  701: Number,
};
const TYPES = { getTypeParser: (oid: number) => PARSERS[oid] ?? asText } as CustomTypesConfig;

/** Adds a parameter to `values` and returns its placeholder. */
export function binder(values: unknown[]): (value: unknown) => string {
  return (value) => `$${values.push(value)}`;
}

/** Names the tenant for row-level security. Hex lets it join a message that can take no parameters. */
export function setTenantSql(tenantId: string): string {
  const hex = Buffer.from(tenantId).toString("hex");
  return `SELECT set_config('casemem.tenant_id', convert_from(decode('${hex}', 'hex'), 'UTF8'), true)`;
}

/** Has the server end a transaction whose client fell silent, and with it the locks that it holds. */
function endIfIdleSql(timeoutMs: number): string {
  return `SET LOCAL idle_in_transaction_session_timeout = ${Math.ceil(timeoutMs)}`;
}

/**
 * Timed round trips on a DataSource's pool. They go to the pooled client itself, because TypeORM hands
 * parameters, and so memory text, to its logger and subscribers. Every setting ends with its transaction.
 */
export class Database {
  readonly dataSource: DataSource;
  readonly location: string;
  readonly schema: string;
  readonly timeoutMs: number;
  readonly memories: string;
  readonly entities: string;
  format: Format = CURRENT;
  /** Whether policies bind this role, so that reads too must name their tenant. */
  rowSecurity = false;
  /**
   * Whether connections default to read committed. At a stricter level, a statement that waited
   * for a migration to rewrite a table finds it empty.
   */
  readCommitted = true;

  constructor(dataSource: DataSource, location: string, { schema, timeoutMs }: Settings) {
    this.dataSource = dataSource;
    this.location = location;
    this.schema = schema;
    this.timeoutMs = timeoutMs;
    this.memories = `"${schema}".casemem_memories`;
    this.entities = `"${schema}".casemem_entities`;
  }

  readonly query: Query = (sql, values) => this.borrow((query) => query(sql, values));

  /** One statement about the tenant that is its first parameter. */
  async read<Row extends unknown[]>(sql: string, values: [tenantId: string, ...unknown[]]): Promise<Row[]> {
    if (!this.rowSecurity && this.readCommitted) {
      try {
        return await this.query<Row>(sql, values);
      } catch (error) {
        if (sqlState(error) !== TENANT_NOT_SET) throw error;
        this.rowSecurity = true;
      }
    }
    return this.transaction(setTenantSql(values[0]), (query) => query<Row>(sql, values));
  }

  /**
   * A transaction that holds the locks of `entities`, set to the first one's tenant. A write that timed
   * out cannot land after a later erasure: it either holds the lock or can no longer commit.
   */
  mutate<T>(
    entities: readonly EntityKey[],
    work: (query: Query, rowSecurity: boolean) => Promise<T>,
  ): Promise<T> {
    const prelude = `SET LOCAL statement_timeout = ${Math.ceil(this.timeoutMs)};
      ${setTenantSql((entities[0] as EntityKey).tenantId)}, ${this.rowSecuritySql}, ${lockEntitiesSql(this.schema, entities)}`;
    return this.transaction(prelude, (query, [row]) => work(query, row?.[1] === true));
  }

  /** The full names of those that hold a tenant's data. */
  get tables(): string[] {
    return this.format.tables.map((name) => `"${this.schema}".${name}`);
  }

  get rowSecuritySql(): string {
    return `row_security_active('${this.memories}') OR row_security_active('${this.entities}')`;
  }

  /** `prelude` shares the round trip of `BEGIN`, and `work` gets its rows. */
  transaction<T>(
    prelude: string,
    work: (query: Query, preludeRows: unknown[][]) => Promise<T>,
    timeoutMs: number = this.timeoutMs,
  ): Promise<T> {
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
        client.query({ text, values, rowMode: "array", types: TYPES }),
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
      const [client, release] = await this.dataSource.driver.obtainMasterConnection();
      if (signal.aborted) release();
      return [client, release];
    }).catch((error) => {
      if (!isMemoryError(error)) throw error;
      throw new MemoryError(
        "UNAVAILABLE",
        `No connection to Postgres came free or opened within ${this.timeoutMs} ms. Check that it is running, or raise poolSize or timeoutMs.`,
      );
    });
  }
}
