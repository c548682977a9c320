import { type EntityKey, withTimeout } from "@casemem/core";
import type { CustomTypesConfig, PoolClient, QueryResult } from "pg";
import type { DataSource } from "typeorm";
import { sqlState } from "./errors.js";
import { lockEntitiesSql } from "./locks.js";
import type { Settings } from "./settings.js";

/** Runs SQL, and resolves to the last statement's rows, each an array of columns. */
export type Query = <Row extends unknown[]>(sql: string, values?: unknown[]) => Promise<Row[]>;

const TENANT_NOT_SET = "CM001";
const asText = (value: string) => value;
// By type oid. Ours, because an application may have changed the driver's global parsers.
const PARSERS: Record<number, (value: string) => unknown> = {
  16: (value) => value === "t",
  20: Number,
  23: Number,
  701: Number,
};
const TYPES = { getTypeParser: (oid: number) => PARSERS[oid] ?? asText } as CustomTypesConfig;

/** Names the tenant for row-level security. Hex lets it join a message that can take no parameters. */
export function setTenantSql(tenantId: string): string {
  const hex = Buffer.from(tenantId).toString("hex");
  return `SELECT set_config('casemem.tenant_id', convert_from(decode('${hex}', 'hex'), 'UTF8'), true)`;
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
  /** Whether policies bind this role, so that reads too must name their tenant. */
  rowSecurity = false;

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
    if (!this.rowSecurity) {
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
    const limit = Math.ceil(this.timeoutMs);
    const prelude = `SET LOCAL statement_timeout = ${limit}; SET LOCAL idle_in_transaction_session_timeout = ${limit};
      ${setTenantSql((entities[0] as EntityKey).tenantId)}, ${this.rowSecuritySql}, ${lockEntitiesSql(this.schema, entities)}`;
    return this.transaction(prelude, (query, [row]) => work(query, row?.[1] === true));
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
      const rows = await query(`BEGIN ISOLATION LEVEL READ COMMITTED; ${prelude}`);
      const result = await work(query, rows);
      await query("COMMIT");
      return result;
    }, timeoutMs);
  }

  /** Lends a connection for the time of `work`. One that fell silent or failed is not used again. */
  async borrow<T>(work: (query: Query) => Promise<T>, timeoutMs: number = this.timeoutMs): Promise<T> {
    const [client, release] = await this.#acquire();
    let broken = false;
    // Unheard, a lost connection would end the process. The query under way rejects as well.
    const onError = () => {
      broken = true;
    };
    client.on("error", onError);
    const query: Query = async (text, values) => {
      const result: QueryResult | QueryResult[] = await withTimeout("Postgres", timeoutMs, () =>
        client.query({ text, values, rowMode: "array", types: TYPES }),
      ).catch((error) => {
        broken ||= error.severity !== "ERROR";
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
      client.off("error", onError);
      release(broken);
    }
  }

  #acquire(): Promise<[PoolClient, (destroy: boolean) => void]> {
    return withTimeout("Postgres", this.timeoutMs, async (signal) => {
      const [client, release] = await this.dataSource.driver.obtainMasterConnection();
      if (signal.aborted) release();
      return [client, release];
    });
  }
}
