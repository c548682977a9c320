import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Embedder } from "@casemem/core";
import { localEmbedder } from "@casemem/embed-local";
import Database from "better-sqlite3";

/** The default local model. It embeds each text once, and keeps the vector in `folder` for later runs. */
export async function cachedModel(folder: string): Promise<Embedder> {
  const model = await localEmbedder();
  mkdirSync(folder, { recursive: true });
  const db = new Database(join(folder, "vectors.db"));
  db.pragma("journal_mode = WAL");
  db.exec("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL)");
  const find = db.prepare<[string], Buffer>("SELECT vector FROM vectors WHERE key = ?").pluck();
  const keep = db.prepare("INSERT OR IGNORE INTO vectors VALUES (?, ?)");

  async function vectorOf(text: string, options: Parameters<Embedder["embed"]>[1]): Promise<Float32Array> {
    const key = createHash("sha256")
      .update(JSON.stringify([model.id, options.purpose, text]))
      .digest("hex");
    const kept = find.get(key);
    if (kept) return new Float32Array(Uint8Array.from(kept).buffer);
    const [made] = await model.embed([text], options);
    const vector = Float32Array.from(made as ArrayLike<number>);
    keep.run(key, vector);
    return vector;
  }

  return { ...model, embed: (texts, options) => Promise.all(texts.map((text) => vectorOf(text, options))) };
}
