import { randomBytes } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { MemoryError } from "@casemem/core";
import { note } from "./terminal.js";

const FILE = "casemem.secret";

/** Linked into place, so that of two first runs one wins and neither reads half a file. */
function createSecret(path: string): void {
  const draft = `${path}.${randomBytes(6).toString("hex")}`;
  try {
    writeFileSync(draft, `${randomBytes(32).toString("base64url")}\n`, {
      mode: 0o600,
      flag: "wx",
      flush: true,
    });
    linkSync(draft, path);
    note(`note: Wrote a new secret to ${path}. Keep it private: whoever reads it can make keys.`);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/**
 * What keys are signed with: `CASEMEM_SERVER_SECRET`, else a file in the working folder. Hashes that must match the
 * server's need `create: false`.
 */
export function serverSecret({ create = true }: { create?: boolean } = {}): string {
  const { CASEMEM_SERVER_SECRET: given } = process.env;
  if (given !== undefined) return given;
  const path = resolve(FILE);
  if (!create && !existsSync(path))
    throw new MemoryError(
      "BAD_CONFIG",
      `The access log needs the server's secret. Set CASEMEM_SERVER_SECRET, or work in the folder that has ${FILE}.`,
    );
  try {
    if (!existsSync(path)) createSecret(path);
    return readFileSync(path, "utf8").trim();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new MemoryError(
      "BAD_CONFIG",
      `Cannot keep a secret in ${path} (${code}). Set CASEMEM_SERVER_SECRET.`,
    );
  }
}
