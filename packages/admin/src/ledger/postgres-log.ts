import { DEFAULT_TIMEOUT_MS, MemoryError, redactError, redactUrl } from "@casemem/core";
import { isPlainSqlName, openSqlPool, sqlMisconfiguration } from "@casemem/core/internal";
import type pg from "pg";
import type { Log, LogLine } from "./log.js";

const PAGE_LINES = 1_000;
const NEAR_END_LINES = 200;
/** A ledger has no `close`, so its connections go soon after their last use. A busy store asks once a second. */
const IDLE_MS = 5_000;
const NO_TABLE = "42P01";
const TAKEN = "23505";
/** A database that defaults to serializable ends a statement that raced, and a pooler may keep that from being set. */
const NOT_SERIALIZABLE = "40001";
const MAX_TRIES = 100;
const MISSING_RIGHT =
  "The role needs SELECT and INSERT on the table casemem_ledger, and at first the right to create it.";

/** A table of lines, whose positions are their sequence numbers. */
export class PostgresLog implements Log {
  readonly name: string;
  readonly #pool: pg.Pool;
  readonly #schema: string;
  readonly #table: string;

  static async at(url: string): Promise<PostgresLog> {
    if (!/^postgres(ql)?:\/\//i.test(url))
      throw new MemoryError("BAD_CONFIG", "A ledger's address must start with postgres:// or postgresql://.");
    const schema = new URLSearchParams(url.split("?")[1]).get("schema") ?? "casemem_ledger";
    if (!isPlainSqlName(schema))
      throw new MemoryError("BAD_CONFIG", "A ledger's schema must be a plain name of at most 63 characters.");
    const { Pool } = (await import("pg")).default;
    const { pool } = openSqlPool(
      DEFAULT_TIMEOUT_MS,
      (common) =>
        new Pool({
          ...common,
          connectionString: url,
          application_name: "casemem ledger",
          max: 2,
          allowExitOnIdle: true,
          idleTimeoutMillis: IDLE_MS,
          query_timeout: DEFAULT_TIMEOUT_MS,
        }),
    );
    return new PostgresLog(redactUrl(url), pool, schema);
  }

  private constructor(name: string, pool: pg.Pool, schema: string) {
    this.name = name;
    this.#pool = pool;
    this.#schema = schema;
    this.#table = `"${schema}".casemem_ledger`;
  }

  async start(header: string): Promise<boolean> {
    // Asked first, since IF NOT EXISTS takes the right to create even when there is nothing to do.
    const [found] = await this.#rows<{ schema: boolean; table: boolean }>(
      "SELECT to_regnamespace($1) IS NOT NULL AS schema, to_regclass($2) IS NOT NULL AS table",
      [`"${this.#schema}"`, this.#table],
    );
    if (!found?.table) {
      await this.#rows(`SELECT pg_advisory_xact_lock(hashtext('casemem_ledger'));
        ${found?.schema ? "" : `CREATE SCHEMA IF NOT EXISTS "${this.#schema}";`}
        CREATE TABLE IF NOT EXISTS ${this.#table} (seq bigint PRIMARY KEY, line text NOT NULL)`);
    }
    return this.#insert(0, [header], `NOT EXISTS (SELECT FROM ${this.#table})`, []);
  }

  async *read(from: number): AsyncGenerator<LogLine[]> {
    for (let next = from; ; ) {
      const lines = await this.#rows<LogLine>(
        `SELECT line AS text, seq::float8 AS position FROM ${this.#table} WHERE seq >= $1 ORDER BY seq LIMIT ${PAGE_LINES}`,
        [next],
      );
      if (lines.length > 0) yield lines;
      if (lines.length < PAGE_LINES) return;
      next = (lines.at(-1) as LogLine).position + 1;
    }
  }

  async nearEnd(): Promise<number> {
    const [end] = await this.#rows<{ seq: number | null }>(
      `SELECT max(seq)::float8 AS seq FROM ${this.#table}`,
    );
    return Math.max(0, (end?.seq ?? 0) - NEAR_END_LINES);
  }

  async append(last: LogLine, texts: string[]): Promise<LogLine | undefined> {
    const isThere = `EXISTS (SELECT FROM ${this.#table} WHERE seq = $1 - 1 AND line = $3)`;
    const added = await this.#insert(last.position + 1, texts, isThere, [last.text]);
    return added ? { text: texts.at(-1) as string, position: last.position + texts.length } : undefined;
  }

  async sharesDatabase(): Promise<boolean> {
    return (await this.#rows("SELECT FROM pg_class WHERE relname = 'casemem_memories'")).length > 0;
  }

  /**
   * One statement that commits by itself, so a writer that is paused or killed holds nobody up. The primary key
   * decides between two that race. The commit is synchronous even on a server whose others are not.
   */
  async #insert(first: number, texts: string[], condition: string, values: string[]): Promise<boolean> {
    const added = await this.#rows(
      `INSERT INTO ${this.#table} (seq, line)
        SELECT $1::bigint + nth - 1, line FROM unnest($2::text[]) WITH ORDINALITY AS given (line, nth)
        WHERE ${condition} AND NOT EXISTS (SELECT FROM ${this.#table} WHERE seq = $1)
        RETURNING CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END`,
      [first, texts, ...values],
    );
    return added.length > 0;
  }

  /** An insert that lost its race gives no rows. */
  async #rows<Row extends object>(sql: string, values?: unknown[], tries = 1): Promise<Row[]> {
    try {
      return (await this.#pool.query<Row>(sql, values)).rows;
    } catch (error) {
      // The driver's own message may quote the address.
      const options = { cause: redactError(error) };
      const code = options.cause.code ?? options.cause.name;
      if (code === TAKEN) return [];
      if (code === NOT_SERIALIZABLE && tries < MAX_TRIES) return this.#rows(sql, values, tries + 1);
      if (code === NO_TABLE)
        throw new MemoryError(
          "BAD_CONFIG",
          `The ledger ${this.name} does not exist. Check the address.`,
          options,
        );
      const remedy = sqlMisconfiguration(error, MISSING_RIGHT);
      throw new MemoryError(
        remedy ? "BAD_CONFIG" : "UNAVAILABLE",
        `The ledger ${this.name} cannot be used (${code}). ${remedy ?? "Check the address and its password, and that the server is running."}`,
        options,
      );
    }
  }
}
