export interface LogLine {
  text: string;
  /** Where the log keeps it. The first line is at 0, and only the log makes sense of the others. */
  position: number;
}

/** Where a ledger's lines are kept. It checks no signature, and holds nothing open that needs closing. */
export interface Log {
  /** A path, or an address without its password. */
  readonly name: string;
  /** Creates the log with this first line, unless it has one. Resolves to whether it did. */
  start(header: string): Promise<boolean>;
  /** The line at the position and those after it, a page at a time. */
  read(from: number, onTorn?: () => void): AsyncIterable<LogLine[]>;
  /** The position of a line a few hundred from the end, or 0 in a shorter log. */
  nearEnd(): Promise<number>;
  /** Adds the lines durably if `last` is still the last line, and gives the new last. Otherwise it adds none. */
  append(last: LogLine, texts: string[]): Promise<LogLine | undefined>;
  /** Whether a store has its tables in the same database. */
  sharesDatabase?(): Promise<boolean>;
}
