import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { type FileHandle, open, stat, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MemoryError } from "@casemem/core";
import { unreadable } from "./errors.js";
import { refuseAddress } from "./path.js";

function cannotKeep(cause: unknown): never {
  throw new MemoryError(
    "UNAVAILABLE",
    `Piped input cannot be kept in ${tmpdir()} (${(cause as NodeJS.ErrnoException).code}). Set TMPDIR to a writable folder with room, or name a file.`,
    { cause },
  );
}

/** The copy has no name on disk, so it goes with the process, however that ends. */
async function savedCopy(source: string | AsyncIterable<Uint8Array>): Promise<FileHandle> {
  const path = join(tmpdir(), `casemem-input-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600).catch(cannotKeep);
  try {
    await unlink(path).catch(cannotKeep);
    for await (const chunk of typeof source === "string" ? createReadStream(source) : source)
      await file.writeFile(chunk).catch(cannotKeep);
    return file;
  } catch (error) {
    await file.close();
    throw error;
  }
}

/** Gives `work` a file that it can read twice. A pipe or stream is first saved to a private temporary file. */
export async function withFile<T>(
  source: string | AsyncIterable<Uint8Array>,
  work: (file: FileHandle, name: string) => Promise<T>,
): Promise<T> {
  const name = typeof source === "string" ? source : "the input";
  refuseAddress(name, "INVALID_INPUT", "The input");
  let file: FileHandle;
  try {
    const isPlain = typeof source === "string" && (await stat(source)).isFile();
    file = await (isPlain ? open(source) : savedCopy(source));
  } catch (error) {
    throw unreadable(name, error);
  }
  try {
    return await work(file, name);
  } finally {
    await file.close();
  }
}
