import type { EntityKey } from "@casemem/core";
import type { CustomTypesConfig, QueryArrayConfig } from "pg";
import { CURRENT, type Format } from "./format.js";
import { announceWriterSql } from "./locks.js";
import type { Settings } from "./settings.js";

/** Runs SQL, and resolves to the last statement's rows, each an array of columns. */
export type Query = <Row extends unknown[]>(sql: string, values?: unknown[]) => Promise<Row[]>;

export type Work<T> = (query: Query, preludeRows: unknown[][]) => Promise<T>;

/** For a statement that reads or rewrites a whole table. */
export const REWRITE_TIMEOUT_MS: number = 24 * 3_600_000;

const asText = (value: string) => value;
// By type oid. Ours, because an application may have changed the driver's global parsers.
const PARSERS: Record<number, (value: string) => unknown> = {
  16: (value) => value === "t",
  20: Number,
  23: Number,
  701: Number,
};
export const parserOf = (oid: number): ((value: string) => unknown) => PARSERS[oid] ?? asText;
const TYPES = { getTypeParser: parserOf } as CustomTypesConfig;

export function statement(text: string, values?: unknown[]): QueryArrayConfig<unknown[]> {
  return { text, values, rowMode: "array", types: TYPES };
}

/** Adds a parameter to `values` and returns its placeholder. */
export function binder(values: unknown[]): (value: unknown) => string {
  return (value) => `$${values.push(value)}`;
}

/** Sets it until the transaction ends. Hex lets the value join a message that can take no parameters. */
export function settingSql(name: string, value: string): string {
  const hex = Buffer.from(value).toString("hex");
  return `set_config('${name}', convert_from(decode('${hex}', 'hex'), 'UTF8'), true)`;
}

/** Names the tenant for row-level security. */
export function setTenantSql(tenantId: string): string {
  return `SELECT ${settingSql("casemem.tenant_id", tenantId)}`;
}

/**
 * The store's tables, and timed round trips to them. Those go to `pg`'s client itself, because TypeORM hands
 * parameters, and so memory text, to its logger and subscribers.
 */
export abstract class Database {
  readonly location: string;
  readonly schema: string;
  readonly timeoutMs: number;
  readonly memories: string;
  readonly entities: string;
  readonly holds: string;
  readonly tickets: string;
  format: Format = CURRENT;
  /** Whether policies bind this role, so that reads too must name their tenant. */
  rowSecurity = false;

  constructor(location: string, { schema, timeoutMs }: Pick<Settings, "schema" | "timeoutMs">) {
    this.location = location;
    this.schema = schema;
    this.timeoutMs = timeoutMs;
    this.memories = `"${schema}".casemem_memories`;
    this.entities = `"${schema}".casemem_entities`;
    this.holds = `"${schema}".casemem_holds`;
    this.tickets = `"${schema}".casemem_tickets`;
  }

  abstract readonly query: Query;

  /** All of `work` or none. `prelude` shares the first round trip, and `work` gets its rows. No setting outlasts it. */
  abstract transaction<T>(prelude: string, work: Work<T>, timeoutMs?: number): Promise<T>;

  /** One statement about the tenant that is its first parameter. */
  read<Row extends unknown[]>(sql: string, values: [tenantId: string, ...unknown[]]): Promise<Row[]> {
    return this.transaction(setTenantSql(values[0]), (query) => query<Row>(sql, values));
  }

  /**
   * A transaction for changing `entities`, set to the first one's tenant. `work` locks their rows.
   * A write that timed out cannot land after a later erasure: it either holds its locks or can no longer commit.
   */
  mutate<T>(
    change: "write" | "edit",
    entities: readonly EntityKey[],
    work: (query: Query, rowSecurity: boolean) => Promise<T>,
  ): Promise<T> {
    const announcement = change === "write" ? `, ${this.announcementOf(entities)}` : "";
    // A trigger refuses to delete entities without casemem.format, which keeps earlier releases out.
    const prelude = `SET LOCAL statement_timeout = ${Math.ceil(this.timeoutMs)}; SET LOCAL casemem.format = 3;
      ${setTenantSql((entities[0] as EntityKey).tenantId)}, ${this.rowSecuritySql}${announcement}`;
    return this.transaction(prelude, (query, [row]) => work(query, row?.[1] === true));
  }

  protected announcementOf(entities: readonly EntityKey[]): string {
    return announceWriterSql(this.schema, entities);
  }

  /** The full names of those that hold a tenant's data. */
  get tables(): string[] {
    return this.format.tables.map((name) => `"${this.schema}".${name}`);
  }

  get rowSecuritySql(): string {
    return `row_security_active('${this.memories}') OR row_security_active('${this.entities}')`;
  }
}
