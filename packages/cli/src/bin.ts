#!/usr/bin/env node
import { CommanderError } from "commander";
import { checkedArguments } from "./arguments.js";
import { UsageError } from "./flags.js";
import { buildProgram } from "./program.js";
import { clearProgress, printable } from "./terminal.js";

function isClosedPipe(error: unknown): boolean {
  return (error as NodeJS.ErrnoException | undefined)?.code === "EPIPE";
}

let outputFailure: Error | undefined;

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (isClosedPipe(error)) return 0;
  if (error === outputFailure) return 1;
  const { name, code, message } = error as NodeJS.ErrnoException;
  clearProgress();
  console.error(`error: ${printable(message ?? String(error))}${name === "MemoryError" ? ` [${code}]` : ""}`);
  return error instanceof UsageError ? 2 : 1;
}

// A reader such as `head` may stop early, which is no failure. A full disk is.
process.stdout.on("error", (error) => {
  if (isClosedPipe(error) || outputFailure) return;
  outputFailure = error;
  process.exitCode = report(
    new Error(
      `The result could not be written to standard output (${error.message}). What the command changed stands.`,
    ),
  );
});

const args = process.argv.slice(2);
const isBareNpmStart =
  args.length === 0 &&
  process.env.npm_lifecycle_event === "start" &&
  process.env.npm_package_name === "casemem";

// Node exits with 0 when nothing is left to wait for, even if a promise never settled.
function reportStall(): void {
  process.exitCode = report(new Error("The command stopped before it had finished. Run it again."));
}
process.once("beforeExit", reportStall);

async function main(): Promise<void> {
  const program = buildProgram();
  await program.parseAsync(isBareNpmStart ? ["demo"] : checkedArguments(program, args), { from: "user" });
}

main()
  .catch((error) => {
    process.exitCode = report(error);
  })
  .finally(() => process.off("beforeExit", reportStall));
