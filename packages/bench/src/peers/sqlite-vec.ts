import Database from "better-sqlite3";
import { load } from "sqlite-vec";
import { TOP } from "./peer.js";

export interface VectorPeer extends Disposable {
  /** The positions of the closest vectors, by an exact search. */
  nearest(vector: Float32Array): number[];
}

/** At its quickest: in memory, and by Euclidean distance, which orders vectors of length one as the cosine does. */
export function sqliteVecPeer(vectors: Float32Array[]): VectorPeer {
  const db = new Database(":memory:");
  load(db);
  db.exec(`CREATE VIRTUAL TABLE items USING vec0(vector float[${vectors[0]?.length}])`);
  const add = db.prepare("INSERT INTO items (rowid, vector) VALUES (?, ?)");
  db.transaction(() => {
    for (const [i, vector] of vectors.entries()) add.run(BigInt(i), vector);
  })();
  const search = db.prepare(`SELECT rowid FROM items WHERE vector MATCH ? AND k = ${TOP}`).pluck();
  return {
    nearest: (vector) => search.all(vector) as number[],
    [Symbol.dispose]: () => void db.close(),
  };
}
