/** Where a field comes from: an SQL expression, several that `decode` joins, or nowhere. */
export type Source<Value> =
  | string
  | { select: readonly string[]; decode(...cells: never[]): Value }
  | undefined;

export type Sources<T> = { [Field in keyof Required<T>]: Source<T[Field]> };

/** A select list and the reader of its rows, made from one table so that they cannot disagree. */
export interface Projection<T> {
  sql: string;
  /** How many cells it takes, from a row's start. */
  width: number;
  /** A field that has no source, or whose first cell is null, is `undefined`. */
  read(row: readonly unknown[]): T;
}

export function projection<T>(sources: Sources<T>): Projection<T> {
  const select: string[] = [];
  const readers = Object.entries<Source<unknown>>(sources).flatMap(([field, source]) => {
    if (source === undefined) return [];
    const start = select.length;
    const plain = typeof source === "string";
    const end = select.push(...(plain ? [source] : source.select));
    return { field, start, end, decode: plain ? undefined : source.decode };
  });
  // Copying this gives every result one shape, which keeps the code that reads them fast.
  const blank = Object.fromEntries<unknown>(Object.keys(sources).map((field) => [field, undefined]));
  return {
    sql: select.join(", "),
    width: select.length,
    read(row) {
      const result = { ...blank };
      for (const { field, start, end, decode } of readers) {
        if (row[start] === null) continue;
        result[field] = decode ? decode(...(row.slice(start, end) as never[])) : row[start];
      }
      return result as T;
    },
  };
}
