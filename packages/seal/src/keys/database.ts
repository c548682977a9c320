import { MemoryError } from "@casemem/core";

export type Value = string | number | null;

/** Runs one statement, whose parameters are written `?`. */
export type Query = <Row>(sql: string, ...values: Value[]) => Promise<Row[]>;

/** The little that the key store needs of SQLite or Postgres. It rejects only with a `MemoryError`. */
export interface Database {
  /** Without any password. */
  readonly location: string;
  /** Follows `IN`, and takes a JSON list of strings as its parameter. */
  readonly listSql: string;
  /** What the name of each table starts with. */
  readonly prefix: string;
  query: Query;
  /** One at a time across all processes, and on disk when it resolves. `work` may be run again. */
  transaction<T>(work: (query: Query) => Promise<T>): Promise<T>;
  /** Whatever must come before the tables. */
  prepare(query: Query): Promise<void>;
  /** What one backup would take: a folder, or a server. */
  home(): Promise<string>;
  close(): Promise<void>;
}

export function noKeyStore(location: string): MemoryError {
  return new MemoryError(
    "BAD_CONFIG",
    `There is no key store at ${location}, and nothing in this store can be read without it. Check the address, or restore the key store.`,
  );
}
