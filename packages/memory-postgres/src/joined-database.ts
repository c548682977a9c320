import { type EntityKey, MemoryError, withTimeout } from "@casemem/core";
import { sqlState } from "@casemem/core/internal";
import type { Client } from "pg";
import { Database, type Query, settingSql, type Work } from "./database.js";
import { announceWriterSql } from "./locks.js";
import { Reservation } from "./reservation.js";

/** Every setting that a call may change. */
const SETTINGS = [
  "statement_timeout",
  "casemem.tenant_id",
  "casemem.list_tenants",
  "casemem.format",
  "enable_seqscan",
  "jit",
  "max_parallel_workers_per_gather",
];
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

/** By client: the end of the last call, of any store. pg warns of calls that queue up in it. */
const lastCalls = new WeakMap<Client, Promise<void>>();

/** Runs each call under a savepoint of the application's transaction, which it never ends. */
export class JoinedDatabase extends Database {
  readonly #client: Promise<Client>;
  /** When the transaction began, which tells it from a later one on the same connection. */
  #began: string | undefined;
  #announced = 0;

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

  /** The locks of every call last until the application's transaction ends, so they are counted together. */
  protected override announcementOf(entities: readonly EntityKey[]): string {
    const earlier = this.#announced;
    this.#announced += entities.length;
    return announceWriterSql(this.schema, entities, earlier);
  }

  async #join(client: Client, databaseName: string): Promise<Client> {
    if ("native" in client || (client as { pipeline?: boolean }).pipeline) {
      throw new MemoryError(
        "INVALID_INPUT",
        "within() cannot use pg-native or a client in pipeline mode. Give it a plain client of pg's own.",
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
    const call = Promise.resolve(lastCalls.get(client)).then(() => this.#exclusively(client, prelude, work));
    // Only its end is kept, since its result may hold memories.
    const ignore = (): void => {};
    lastCalls.set(client, call.then(ignore, ignore));
    return call;
  }

  /**
   * No statement of the application's may come between ours: it would be undone with our savepoint, or as a COMMIT
   * keep half of a write. An error ends a reservation, so a second one waits right behind it to undo the call.
   */
  async #exclusively<T>(client: Client, prelude: string, work: Work<T>): Promise<T> {
    const [forCall, forUndo] = [new Reservation(client), new Reservation(client)];
    const release = () => Promise.all([forCall.release(), forUndo.release()]);
    const inTime = <R>(answer: Promise<R>): Promise<R> =>
      withTimeout("Postgres", this.timeoutMs + GRACE_MS, () => answer);
    const query = ((sql, values) => inTime(forCall.send(sql, values))) as Query;
    try {
      const timeout = `SET LOCAL statement_timeout = ${Math.ceil(this.timeoutMs)}`;
      const opened = await inTime(sendAll(forCall, `${OPEN}; ${timeout}; ${prelude}`));
      const [began, ...values] = (opened[1] as unknown[][])[0] as [string, ...(string | null)[]];
      this.#began ??= began;
      if (began !== this.#began) throw new MemoryError("INVALID_INPUT", ENDED);
      const result = await work(query, opened.at(-1) as unknown[][]);
      const restore = `SELECT ${SETTINGS.map((name, i) => settingSql(name, values[i] ?? ""))}`;
      await inTime(sendAll(forCall, `${restore}; RELEASE ${SAVEPOINT}`));
      await inTime(release());
      return result;
    } catch (error) {
      const refusal = REFUSALS[sqlState(error)];
      const undone = refusal ? undefined : sendAll(forUndo, UNDO);
      // On a silent connection the undo stays queued, ahead of any COMMIT. If it fails, so does that.
      await inTime(Promise.all([undone, release()])).catch(() => {});
      throw refusal ? new MemoryError("INVALID_INPUT", refusal) : error;
    }
  }
}

/** The script is ours, and has no parameter and no semicolon but between its statements. */
function sendAll(reservation: Reservation, script: string): Promise<unknown[][][]> {
  const statements = script.split(";").filter((sql) => sql.trim() !== "");
  return Promise.all(statements.map((sql) => reservation.send(sql)));
}
