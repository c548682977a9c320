import type { Client, Connection, Submittable } from "pg";
import utils from "pg/lib/utils.js";
import { parserOf } from "./database.js";

interface Pending {
  rows: unknown[][];
  resolve(rows: unknown[][]): void;
  reject(error: Error): void;
}

/**
 * An entry in the queue of the application's client, which keeps the connection for any number of statements. Whatever
 * the application sends meanwhile waits in that queue. It uses pg's interface for custom queries, as a cursor does:
 * pg starts the next query once the server answers a Sync, and this sends none until it is released or fails.
 */
export class Reservation implements Submittable {
  /** pg reads these two. The client's own limit would drop a reservation that is still needed, so this replaces it. */
  readonly query_timeout: number = 2 ** 31 - 1;
  callback = (): void => {};

  readonly #ended: Promise<void>;
  #end = (): void => {};
  #connection: Connection | undefined;
  /** What was asked for before the connection came free. */
  readonly #deferred: ((connection: Connection) => void)[] = [];
  /** The statements without an answer yet, oldest first. */
  readonly #pending: Pending[] = [];
  #parsers: ((value: string) => unknown)[] = [];
  #isReleased = false;
  #failure: Error | undefined;

  constructor(client: Client) {
    this.#ended = new Promise((resolve) => {
      this.#end = resolve;
    });
    client.query(this);
  }

  /** Runs one statement. Several that are sent together share a round trip, and a failure rejects them all. */
  send(text: string, values: unknown[] = []): Promise<unknown[][]> {
    return new Promise((resolve, reject) => {
      if (this.#isReleased) throw this.#failure ?? new Error("The reservation was released.");
      const prepared = values.map((value) => utils.prepareValue(value));
      this.#pending.push({ rows: [], resolve, reject });
      this.#write((connection) => {
        connection.stream.cork();
        connection.parse({ name: "", text, types: [] }, true);
        connection.bind({ values: prepared }, true);
        connection.describe({ type: "P" }, true);
        connection.execute({}, true);
        connection.flush();
        connection.stream.uncork();
      });
    });
  }

  /** Gives the connection back after the statements that were sent, and resolves when that has happened. */
  release(): Promise<void> {
    if (!this.#isReleased && (this.#connection || this.#deferred.length > 0))
      this.#write((connection) => connection.sync());
    this.#isReleased = true;
    return this.#ended;
  }

  #write(messages: (connection: Connection) => void): void {
    if (this.#connection) messages(this.#connection);
    else this.#deferred.push(messages);
  }

  // pg calls the rest.

  submit(connection: Connection): Error | undefined {
    // An error makes pg go on to its next query with no round trip.
    if (this.#isReleased && this.#deferred.length === 0) return new Error("The reservation was not needed.");
    this.#connection = connection;
    for (const messages of this.#deferred.splice(0)) messages(connection);
    return undefined;
  }

  handleRowDescription({ fields }: { fields: { dataTypeID: number }[] }): void {
    this.#parsers = fields.map(({ dataTypeID }) => parserOf(dataTypeID));
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    this.#pending[0]?.rows.push(
      fields.map((value, i) => (value === null ? null : this.#parsers[i]?.(value))),
    );
  }

  handleCommandComplete(): void {
    const answered = this.#pending.shift();
    answered?.resolve(answered.rows);
  }

  handleError(error: Error): void {
    this.#failure = error;
    // After an error the server ignores everything until a Sync.
    void this.release();
    for (const { reject } of this.#pending.splice(0)) reject(error);
    this.handleReadyForQuery();
  }

  handleReadyForQuery(): void {
    this.callback();
    this.#end();
  }
}
