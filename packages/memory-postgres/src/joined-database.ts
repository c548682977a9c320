import { MemoryError, withTimeout } from "@casemem/core";
import type { Client, QueryResult } from "pg";
import { exclusively } from "./client-turns.js";
import { Database, type Query, settingSql, statement, type Work } from "./database.js";
import { sqlState } from "./errors.js";

/** Every setting that a call may change. */
const SETTINGS = ["statement_timeout", "casemem.tenant_id", "casemem.list_tenants", "casemem.format"];
const SAVEPOINT = "SAVEPOINT casemem_call";
const OPEN = `${SAVEPOINT}; SELECT extract(epoch FROM now())::text, ${SETTINGS.map((name) => `current_setting('${name}', true)`)}`;
const UNDO = `ROLLBACK TO ${SAVEPOINT}; RELEASE ${SAVEPOINT}`;
/** The server ends a slow statement itself, which leaves the transaction usable. This is its time to say so. */
const GRACE_MS = 1000;

const ENDED = "The transaction given to within() has ended, or had not begun. Call within() inside each one.";
const REFUSALS: Record<string, string> = {
  "25P01": ENDED,
  "25P02": "An earlier statement failed in the transaction given to within(). Roll it back.",
};

/** Runs each call under a savepoint of the application's transaction, which it never ends. */
export class JoinedDatabase extends Database {
  readonly #client: Promise<Client>;
  /** When the transaction began, which tells it from a later one on the same connection. */
  #began: string | undefined;

  constructor(parent: Database, databaseName: string, client: Promise<Client>) {
    super(parent.location, parent);
    this.format = parent.format;
    // At once, while the transaction is still the one that was meant. Every call gets its failure.
    this.#client = client.then((connected) => this.#join(connected, databaseName));
    this.#client.catch(() => {});
  }

  readonly query: Query = (sql, values) => this.transaction("", (query) => query(sql, values));

  async transaction<T>(prelude: string, work: Work<T>): Promise<T> {
    return this.#underSavepoint(await this.#client, prelude, work);
  }

  async #join(client: Client, databaseName: string): Promise<Client> {
    if ("native" in client || (client as { binary?: boolean }).binary) {
      throw new MemoryError(
        "INVALID_INPUT",
        "within() cannot read results through pg-native or in binary mode. Give it a client of pg's own.",
      );
    }
    const prelude = `SELECT current_database(), current_setting('transaction_isolation'),
      (SELECT bool_or(row_security_active(oid)) FROM pg_class
       WHERE oid IN (to_regclass('${this.memories}'), to_regclass('${this.entities}')))`;
    const [name, isolation, rowSecurity] = await this.#underSavepoint(
      client,
      prelude,
      async (_query, [row]) => row as [string, string, boolean | null],
    );
    if (name !== databaseName) {
      throw new MemoryError(
        "INVALID_INPUT",
        `The transaction given to within() is in the database "${name}", and the store is in "${databaseName}".`,
      );
    }
    if (!isolation.startsWith("read ")) {
      throw new MemoryError(
        "UNSUPPORTED",
        `within() needs the isolation level read committed. At ${isolation}, an erasure would miss what was stored since the transaction began.`,
      );
    }
    this.rowSecurity = rowSecurity === true;
    return client;
  }

  #underSavepoint<T>(client: Client, prelude: string, work: Work<T>): Promise<T> {
    return exclusively(client, async (send) => {
      const run = async (sql: string, values?: unknown[]): Promise<QueryResult[]> =>
        [await withTimeout("Postgres", this.timeoutMs + GRACE_MS, () => send(statement(sql, values)))].flat();
      const query: Query = async (sql, values) => ((await run(sql, values)).at(-1) as QueryResult).rows;
      try {
        const opened = await run(
          `${OPEN}; SET LOCAL statement_timeout = ${Math.ceil(this.timeoutMs)}; ${prelude}`,
        );
        const [began, ...values] = (opened[1] as QueryResult).rows[0] as [string, ...(string | null)[]];
        this.#began ??= began;
        if (began !== this.#began) throw new MemoryError("INVALID_INPUT", ENDED);
        const result = await work(query, (opened.at(-1) as QueryResult).rows);
        await run(
          `SELECT ${SETTINGS.map((name, i) => settingSql(name, values[i] ?? ""))}; RELEASE ${SAVEPOINT}`,
        );
        return result;
      } catch (error) {
        const refusal = REFUSALS[sqlState(error)];
        if (refusal) throw new MemoryError("INVALID_INPUT", refusal);
        // On a silent connection this stays queued, ahead of any COMMIT. If it fails, so does that.
        await run(UNDO).catch(() => {});
        throw error;
      }
    });
  }
}
