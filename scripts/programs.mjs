import { spawnSync } from "node:child_process";
import { root } from "./workspace.mjs";

export const PNPM = "pnpm@10.34.9";

/** Runs a program in the checkout, and ends this process if it fails. */
export function run(command, ...args) {
  // Output goes to stderr, so that the command's own stdout can be piped.
  const shell = process.platform === "win32" && command === "npx";
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ["ignore", 2, 2], shell });
  if (status === 0) return;
  console.error(`This step failed: ${command} ${args.join(" ")}${error ? ` (${error.message})` : ""}`);
  process.exit(status ?? 1);
}
