import { execFile, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { builtScript } from "./child.js";
import type { Violation } from "./expectation.js";

export type DiskBackend = "json" | "sqlite" | "postgres" | "redis";

export interface FullDiskReport {
  acknowledged: number;
  code: string;
  message: string;
  violations: Violation[];
}

/** The arguments for `unshare` to run a command with a small disk at `folder` that only it can see. */
function withSmallDisk(folder: string, ...command: string[]): string[] {
  const rights = process.getuid?.() === 0 ? [] : ["--map-current-user", "--keep-caps"];
  return [
    ...rights,
    "--mount",
    "sh",
    "-c",
    'mount -t tmpfs -o size=128m tmpfs "$0" && exec "$@"',
    folder,
    ...command,
  ];
}

/** Needs Linux, and root or user namespaces. */
export function canFillDisk(): boolean {
  return spawnSync("unshare", withSmallDisk(tmpdir(), "true")).status === 0;
}

export async function fullDisk(backend: DiskBackend): Promise<FullDiskReport> {
  const folder = mkdtempSync(join(tmpdir(), "casemem-disk-"));
  try {
    const command = [process.execPath, fileURLToPath(builtScript("full-disk-child")), backend, folder];
    return JSON.parse((await promisify(execFile)("unshare", withSmallDisk(folder, ...command))).stdout);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
