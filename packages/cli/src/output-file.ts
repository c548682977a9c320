import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createReadStream, createWriteStream, rmSync } from "node:fs";
import { readlink, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { isMemoryError, MemoryError } from "@casemem/core";

type Write<T> = (output: NodeJS.WritableStream) => Promise<T>;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** These name a descriptor that the shell has opened, even where they lead to a plain file. */
const DESCRIPTOR = /^\/(dev\/(stdout|stderr|fd\/)|proc\/)/;
const STORE_OR_LEDGER = /^(SQLite format 3|\s*\{\s*"format"\s*:\s*"casemem-)/;

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
  return undefined;
}

/** Where a chain of links ends, whether or not a file is there yet. */
async function destinationOf(path: string): Promise<string> {
  const real = await realpath(path).catch(unlessMissing);
  if (real !== undefined) return real;
  const link = await readlink(path).catch(unlessMissing);
  return link === undefined ? path : destinationOf(resolve(await realpath(dirname(path)), link));
}

async function writeThrough<T>(path: string, write: Write<T>, flush: boolean): Promise<T> {
  const file = createWriteStream(path, { mode: 0o600, flush });
  try {
    await once(file, "open");
    const result = await write(file);
    await finished(file.end());
    return result;
  } finally {
    file.destroy();
  }
}

async function writeWhole<T>(path: string, write: Write<T>): Promise<T> {
  const partial = `${path}.${randomUUID()}.partial`;
  // Half an export is a copy of people's memories that nobody knows of.
  const abandon = (signal: NodeJS.Signals) => {
    rmSync(partial, { force: true });
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, abandon);
  try {
    const result = await writeThrough(partial, write, true);
    await rename(partial, path);
    return result;
  } finally {
    for (const signal of SIGNALS) process.off(signal, abandon);
    await rm(partial, { force: true });
  }
}

/** A new or plain file appears only once it is whole, and only its owner can read it. */
export async function toFile<T>(path: string, write: Write<T>): Promise<T> {
  try {
    const found = await stat(path).catch(unlessMissing);
    if (DESCRIPTOR.test(path) || found?.isFile() === false) return await writeThrough(path, write, false);
    if (found && STORE_OR_LEDGER.test(await text(createReadStream(path, { end: 255 })))) {
      throw new MemoryError(
        "INVALID_INPUT",
        `${path} is a database, a store or a ledger, and was not overwritten. Give --output another name.`,
      );
    }
    return await writeWhole(await destinationOf(path), write);
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (isMemoryError(error) || syscall === undefined) throw error;
    throw new MemoryError(
      syscall === "write" ? "UNAVAILABLE" : "INVALID_INPUT",
      `Cannot write ${path} (${code}). Check the folder, its rights and the free space.`,
    );
  }
}
