/** Where a field comes from: an SQL expression, several that `decode` joins, or nowhere. */
export type Column<Value> =
  | string
  | { select: readonly string[]; decode(...cells: never[]): Value }
  | undefined;

export type Columns<T> = { [Field in keyof Required<T>]: Column<T[Field]> };

/** A select list and the reader of its rows, made from one table so that they cannot disagree. */
export interface Projection<T> {
  sql: string;
  /** How many cells it takes, from a row's start. */
  width: number;
  /** A field that has no column, or whose first cell is null, is `undefined`. */
  read(row: readonly unknown[]): T;
}

export function projection<T>(columns: Columns<T>): Projection<T> {
  const select: string[] = [];
  const readers = Object.entries<Column<unknown>>(columns).flatMap(([field, column]) => {
    if (column === undefined) return [];
    const start = select.length;
    const plain = typeof column === "string";
    const end = select.push(...(plain ? [column] : column.select));
    return { field, start, end, decode: plain ? undefined : column.decode };
  });
  // Copying this gives every result one shape, which keeps the code that reads them fast.
  const blank = Object.fromEntries<unknown>(Object.keys(columns).map((field) => [field, undefined]));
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
