import { createReadStream, createWriteStream } from "node:fs";
import { mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { unreadable } from "./text.js";

/** Gives `work` a path that it can read twice. A pipe or stream is first saved to a private temporary file. */
export async function withFile<T>(
  source: string | AsyncIterable<Uint8Array>,
  work: (path: string, name: string) => Promise<T>,
): Promise<T> {
  const name = typeof source === "string" ? source : "the input";
  const fail = (error: unknown): never => {
    throw unreadable(name, error);
  };
  if (typeof source === "string" && (await stat(source).catch(fail)).isFile()) return work(source, name);
  const folder = await mkdtemp(join(tmpdir(), "casemem-input-"));
  try {
    const path = join(folder, "input");
    await pipeline(
      typeof source === "string" ? createReadStream(source) : source,
      createWriteStream(path),
    ).catch(fail);
    return await work(path, name);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
