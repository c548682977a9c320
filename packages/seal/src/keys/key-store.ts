import { MemoryError } from "@casemem/core";
import { randomName } from "../cipher.js";
import { type Database, noKeyStore, type Query, type Value } from "./database.js";
import { postgresKeys } from "./postgres.js";
import { sqliteKeys } from "./sqlite.js";

const FORMAT = 1;
const RECORDS_AT_ONCE = 1_000;

/** An entry of the key store's log. The data's store keeps the latest that it depends on. */
export interface Mark {
  /** Of the key store. */
  id: string;
  seq: number;
  /** Random, so that a key store which was rolled back and has gone on cannot repeat the entry. */
  token: string;
}

/** The key store's one row about itself, with its latest entry. */
export interface Head extends Mark {
  /** The id of the store whose keys it has. */
  storeId: string;
  /** Drawn anew at each rotation, so that one which a restore undid cannot pass for a later one. */
  generation: number;
  /** The root key, wrapped by the master key. */
  root: string;
  /** How many keys it has ever had. */
  created: number;
}

export interface NewKey {
  tenantId: string;
  handle: string;
  /** Finds it by its entity. */
  lookup: string;
  /** Encrypted under the root key. */
  secret: string;
}

export interface KeyRecord extends Omit<NewKey, "lookup"> {
  /** Absent while it waits to succeed a key that is being destroyed. */
  lookup: string | undefined;
  /** Set, to a random value, while an erasure is about to destroy it. */
  closing: string | undefined;
  /** The entry that last changed it. */
  seq: number;
}

/** What a read found, from one snapshot. */
export interface Found {
  head: Head;
  records: KeyRecord[];
  /** Handles. Of a destroyed key nothing else is kept. */
  destroyed: string[];
}

export type Wanted =
  | { handles: string[] }
  | { lookups: string[] }
  /** The tenant's keys. With `after`, those changed since that entry, and any tenant's destroyed since. */
  | { tenantId: string; after?: number };

type Row = Head & { [Field in keyof KeyRecord]: KeyRecord[Field] | null } & Record<
    "format" | "keySeq",
    number
  > & { marked: string | null; hasKeys: 1 | null };

const schemaSql = (prefix: string): string[] => [
  `CREATE TABLE IF NOT EXISTS ${prefix}casemem_key_head (
     format integer NOT NULL, id text NOT NULL, store_id text NOT NULL, generation integer NOT NULL, root text NOT NULL,
     seq bigint NOT NULL, token text NOT NULL, created bigint NOT NULL)`,
  `CREATE TABLE IF NOT EXISTS ${prefix}casemem_key_log (seq bigint PRIMARY KEY, token text NOT NULL)`,
  `CREATE TABLE IF NOT EXISTS ${prefix}casemem_keys (
     handle text PRIMARY KEY, tenant_id text, lookup text UNIQUE, secret text, closing text, succeeds text, seq bigint NOT NULL)`,
  `CREATE INDEX IF NOT EXISTS casemem_keys_by_tenant ON ${prefix}casemem_keys (tenant_id)`,
  `CREATE INDEX IF NOT EXISTS casemem_keys_by_seq ON ${prefix}casemem_keys (seq)`,
  `CREATE INDEX IF NOT EXISTS casemem_keys_waiting ON ${prefix}casemem_keys (succeeds) WHERE succeeds IS NOT NULL`,
];

/** The keys of one store. A call that is given a `Mark` fails unless the log has that entry. */
export class KeyStore {
  readonly database: Database;
  readonly #head: string;
  readonly #log: string;
  readonly #keys: string;
  readonly #inUseSql: string;

  static async at(url: string, create: boolean, timeoutMs: number): Promise<KeyStore> {
    return new KeyStore(
      await (/^sqlite:/i.test(url) ? sqliteKeys(url, create, timeoutMs) : postgresKeys(url, timeoutMs)),
    );
  }

  private constructor(database: Database) {
    this.database = database;
    this.#head = `${database.prefix}casemem_key_head`;
    this.#log = `${database.prefix}casemem_key_log`;
    this.#keys = `${database.prefix}casemem_keys`;
    this.#inUseSql = `SELECT 1 FROM ${this.#keys} WHERE handle = ? AND secret IS NOT NULL AND closing IS NULL
      AND (SELECT token FROM ${this.#log} WHERE seq = ?) = ? AND (SELECT generation FROM ${this.#head}) = ?`;
  }

  /** Makes the tables, unless they are there. */
  start({ id, storeId, generation, root }: Omit<Head, "seq" | "token" | "created">): Promise<void> {
    return this.database.transaction(async (query) => {
      await this.database.prepare(query);
      for (const sql of schemaSql(this.database.prefix)) await query(sql);
      if ((await query(`SELECT id FROM ${this.#head}`)).length > 0) return;
      await query(
        `INSERT INTO ${this.#head} VALUES (?, ?, ?, ?, ?, 0, '', 0)`,
        FORMAT,
        id,
        storeId,
        generation,
        root,
      );
      await this.#append(query, 1, 0);
    });
  }

  read(mark: Mark | undefined, wanted: Wanted = { handles: [] }): Promise<Found> {
    return this.#read(this.database.query, mark, wanted);
  }

  /** A cheap test for what nearly every call finds: the key is there and open, and nothing else is amiss. */
  async isInUse({ seq, token }: Mark, generation: number, handle: string): Promise<boolean> {
    return (await this.database.query(this.#inUseSql, handle, seq, token, generation)).length > 0;
  }

  async tenants(): Promise<string[]> {
    const sql = `SELECT DISTINCT tenant_id AS id FROM ${this.#keys} WHERE tenant_id IS NOT NULL`;
    return (await this.database.query<{ id: string }>(sql)).map(({ id }) => id);
  }

  /** Throws if a key has been taken out by hand, since its entity would then read as empty. */
  async checkWhole(): Promise<void> {
    const sql = `SELECT created - (SELECT count(*) FROM ${this.#keys}) AS missing FROM ${this.#head}`;
    const missing = (await this.database.query<{ missing: number }>(sql))[0]?.missing;
    if (missing !== 0) throw this.lacksKeys();
  }

  lacksKeys(): MemoryError {
    return this.#needsRecovery("lacks keys that it has not destroyed");
  }

  /** Adds an entry, and takes the keys that are there for all that there should be. */
  acceptLosses(): Promise<Mark> {
    return this.#change(undefined, undefined, async (query, head) => {
      await query(`UPDATE ${this.#head} SET created = (SELECT count(*) FROM ${this.#keys})`);
      return { ...head, ...(await this.#append(query, head.seq + 1, 0)) };
    });
  }

  /**
   * Adds each key whose entity has none, and gives each of `renamed` its new secret unless it has been destroyed.
   * A key that has `succeeds` waits, with no lookup, for that one's destruction.
   */
  put(
    mark: Mark,
    generation: number,
    added: (NewKey & { succeeds?: string })[],
    renamed: NewKey[] = [],
  ): Promise<void> {
    return this.#change(mark, generation, async (query, head) => {
      const seq = head.seq + 1;
      let created = 0;
      for (let from = 0; from < added.length; from += RECORDS_AT_ONCE) {
        const rows = added
          .slice(from, from + RECORDS_AT_ONCE)
          .map(({ handle, tenantId, lookup, secret, succeeds = null }) => [
            handle,
            tenantId,
            succeeds ? null : lookup,
            secret,
            succeeds,
            seq,
          ]);
        const sql = `INSERT INTO ${this.#keys} (handle, tenant_id, lookup, secret, succeeds, seq)
          VALUES ${rows.map(() => "(?, ?, ?, ?, ?, ?)")} ON CONFLICT DO NOTHING RETURNING handle`;
        created += (await query(sql, ...rows.flat())).length;
      }
      for (const { handle, secret } of renamed)
        await query(
          `UPDATE ${this.#keys} SET secret = ?, seq = ? WHERE handle = ? AND secret IS NOT NULL`,
          secret,
          seq,
          handle,
        );
      // Another erasure may have been quicker.
      if (added.some(({ succeeds }) => succeeds)) await this.#destroySpareSuccessors(query, seq);
      await this.#append(query, seq, created);
    });
  }

  /** Marks the keys as closing, unless another erasure has, and resolves to them all. */
  close(mark: Mark, generation: number, wanted: Wanted): Promise<KeyRecord[]> {
    return this.#change(mark, generation, async (query) => {
      const [condition, ...values] = this.#conditionOf(wanted);
      const sql = `UPDATE ${this.#keys} AS k SET closing = ? WHERE ${condition} AND lookup IS NOT NULL AND closing IS NULL`;
      await query(sql, randomName(), ...values);
      return (await this.#read(query, mark, wanted)).records.filter(({ closing }) => closing !== undefined);
    });
  }

  /** Calls off the destruction of these keys. One that has been closed again since stays closing. */
  reopen(records: KeyRecord[]): Promise<void> {
    return this.database.transaction(async (query) => {
      await query(
        `UPDATE ${this.#keys} SET closing = NULL WHERE ${this.#stillClosing}`,
        ...closingValues(records),
      );
    });
  }

  /**
   * Destroys those of the keys that are still closing. Each gives its lookup to its successor in `successors`, which
   * goes by handle. Any other key that waited for it is destroyed too.
   */
  destroy(mark: Mark, records: KeyRecord[], successors: Map<string, string>): Promise<void> {
    return this.#change(mark, undefined, async (query, head) => {
      const seq = head.seq + 1;
      const { listSql } = this.database;
      const closing = await query<{ handle: string; lookup: string }>(
        `SELECT handle, lookup FROM ${this.#keys} WHERE ${this.#stillClosing}`,
        ...closingValues(records),
      );
      const handles = JSON.stringify(closing.map(({ handle }) => handle));
      await query(`${this.#blank} WHERE handle IN ${listSql}`, seq, handles);
      for (const { handle, lookup } of closing) {
        const successor = successors.get(handle);
        if (successor)
          await query(
            `UPDATE ${this.#keys} SET lookup = ?, succeeds = NULL, seq = ? WHERE handle = ?`,
            lookup,
            seq,
            successor,
          );
      }
      await this.#destroySpareSuccessors(query, seq);
      await this.#append(query, seq, 0);
    });
  }

  /** Replaces the root key and every record at once. Resolves to the number of records. */
  rotate(
    generation: number,
    next: Pick<Head, "generation" | "root">,
    reseal: (record: KeyRecord) => NewKey,
  ): Promise<number> {
    return this.#change(undefined, generation, async (query, head) => {
      let count = 0;
      for (let after = "", isDone = false; !isDone; ) {
        const page = await query<{ handle: string }>(
          `SELECT handle FROM ${this.#keys} WHERE handle > ? AND secret IS NOT NULL ORDER BY handle LIMIT ${RECORDS_AT_ONCE}`,
          after,
        );
        const { records } = await this.#read(query, undefined, { handles: page.map(({ handle }) => handle) });
        for (const record of records) {
          const { handle, lookup, secret } = reseal(record);
          await query(
            `UPDATE ${this.#keys} SET lookup = ?, secret = ? WHERE handle = ?`,
            record.lookup === undefined ? null : lookup,
            secret,
            handle,
          );
        }
        count += records.length;
        after = page.at(-1)?.handle ?? "";
        isDone = page.length < RECORDS_AT_ONCE;
      }
      await query(`UPDATE ${this.#head} SET generation = ?, root = ?`, next.generation, next.root);
      await this.#append(query, head.seq + 1, 0);
      return count;
    });
  }

  /** A key that waits for one which has gone would keep its entity's id for ever. */
  async #destroySpareSuccessors(query: Query, seq: number): Promise<void> {
    await query(
      `${this.#blank} WHERE handle IN (
         SELECT waiting.handle FROM ${this.#keys} waiting JOIN ${this.#keys} gone ON gone.handle = waiting.succeeds
         WHERE waiting.succeeds IS NOT NULL AND gone.secret IS NULL)`,
      seq,
    );
  }

  get #blank(): string {
    return `UPDATE ${this.#keys} SET tenant_id = NULL, lookup = NULL, secret = NULL, closing = NULL, succeeds = NULL, seq = ?`;
  }

  get #stillClosing(): string {
    return `handle IN ${this.database.listSql} AND handle || closing IN ${this.database.listSql}`;
  }

  #conditionOf(wanted: Wanted): [sql: string, ...values: Value[]] {
    const { listSql } = this.database;
    if ("handles" in wanted) return [`k.handle IN ${listSql}`, JSON.stringify(wanted.handles)];
    if ("lookups" in wanted) return [`k.lookup IN ${listSql}`, JSON.stringify(wanted.lookups)];
    if (wanted.after === undefined) return ["k.tenant_id = ?", wanted.tenantId];
    return ["k.seq > ? AND coalesce(k.tenant_id, ?) = ?", wanted.after, wanted.tenantId, wanted.tenantId];
  }

  async #read(query: Query, mark: Mark | undefined, wanted: Wanted): Promise<Found> {
    const [condition, ...values] = this.#conditionOf(wanted);
    const rows = await query<Row>(
      `SELECT format, id, store_id AS "storeId", generation, root, h.seq, token, created,
         (SELECT token FROM ${this.#log} WHERE seq = ?) AS marked, (SELECT 1 FROM ${this.#keys} LIMIT 1) AS "hasKeys",
         handle, tenant_id AS "tenantId", lookup, secret, closing, k.seq AS "keySeq"
       FROM ${this.#head} h LEFT JOIN (SELECT * FROM ${this.#keys} k WHERE ${condition}) k ON true`,
      mark?.seq ?? 0,
      ...values,
    );
    const found: Found = { head: this.#checked(rows[0], mark), records: [], destroyed: [] };
    for (const { handle, tenantId, lookup, secret, closing, keySeq: seq } of rows) {
      if (handle === null) continue;
      if (secret === null || tenantId === null) found.destroyed.push(handle);
      else
        found.records.push({
          handle,
          tenantId,
          lookup: lookup ?? undefined,
          secret,
          closing: closing ?? undefined,
          seq,
        });
    }
    return found;
  }

  #checked(row: Row | undefined, mark: Mark | undefined): Head {
    const { location } = this.database;
    if (!row) throw noKeyStore(location);
    const { format, id, storeId, generation, root, seq, token, created, marked, hasKeys } = row;
    if (format > FORMAT)
      throw new MemoryError(
        "INCOMPATIBLE_STORE",
        `The key store ${location} is of a later release. Upgrade casemem.`,
      );
    if (mark && mark.id !== id) throw foreignKeys(location);
    if (mark && mark.token !== marked)
      throw this.#needsRecovery("is older than the store, so it lacks keys or has destroyed ones");
    // Counting them, as `checkWhole` does, would take too long for each read.
    if (mark && created > 0 && !hasKeys) throw this.lacksKeys();
    return { id, storeId, generation, root, seq, token, created };
  }

  #needsRecovery(problem: string): MemoryError {
    return new MemoryError(
      "INCOMPATIBLE_STORE",
      `The key store ${this.database.location} ${problem}. Restore its newest backup. If that is this one, run "casemem seal recover".`,
    );
  }

  /** With `generation`, it fails, as `isRotated` tells, if the root key is no longer that one. */
  #change<T>(
    mark: Mark | undefined,
    generation: number | undefined,
    work: (query: Query, head: Head) => Promise<T>,
  ): Promise<T> {
    return this.database.transaction(async (query) => {
      const { head } = await this.#read(query, mark, { handles: [] });
      if ((generation ?? head.generation) !== head.generation) throw rotatedMeanwhile();
      return work(query, head);
    });
  }

  async #append(query: Query, seq: number, created: number): Promise<Omit<Mark, "id">> {
    const token = randomName();
    await query(`INSERT INTO ${this.#log} VALUES (?, ?)`, seq, token);
    await query(`UPDATE ${this.#head} SET seq = ?, token = ?, created = created + ?`, seq, token, created);
    return { seq, token };
  }
}

function closingValues(records: KeyRecord[]): string[] {
  return [records.map(({ handle }) => handle), records.map(({ handle, closing }) => handle + closing)].map(
    (list) => JSON.stringify(list),
  );
}

export function foreignKeys(location: string): MemoryError {
  return new MemoryError(
    "BAD_CONFIG",
    `The key store ${location} belongs to another store. Each store needs a key store of its own: check the address.`,
  );
}

const ROTATED = "rotated";

function rotatedMeanwhile(): MemoryError {
  return new MemoryError("UNAVAILABLE", "The keys were rotated meanwhile. Try again.", { cause: ROTATED });
}

export const isRotated = (error: unknown): boolean => (error as Error | undefined)?.cause === ROTATED;
