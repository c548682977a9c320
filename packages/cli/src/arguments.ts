import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import type { Command, Option } from "commander";
import { UsageError } from "./flags.js";

const RAW_ARGUMENTS = "/proc/self/cmdline";

/** Node turns each bad byte into U+FFFD, so two people's ids could arrive as one. */
function checkEncoding(args: string[]): void {
  if (!args.some((arg) => arg.includes("\ufffd"))) return;
  if (!existsSync(RAW_ARGUMENTS) || isUtf8(readFileSync(RAW_ARGUMENTS))) return;
  throw new UsageError("An argument is not UTF-8. Set the terminal, or save the script, to UTF-8.");
}

function optionsOf(command: Command): Option[] {
  return [...command.options, ...command.commands.flatMap(optionsOf)];
}

/**
 * Joins each flag to its value before commander reads them. Left to itself, it takes `--reference $UNSET --dry-run`
 * for a real erasure, and an id such as `-Vx1` for `--version`, which exits 0.
 */
export function checkedArguments(program: Command, args: string[]): string[] {
  checkEncoding(args);
  const options = optionsOf(program);
  const named = (arg: string) => options.find(({ long, short }) => arg === long || arg === short);
  const checked: string[] = [];
  for (let i = 0; i < args.length; i++) {
    const [arg = "", value] = [args[i], args[i + 1]];
    if (arg === "--") return [...checked, ...args.slice(i)];
    if (/^-V./s.test(arg)) throw new UsageError("Put -- before a text or an id that starts with a dash.");
    const option = named(arg);
    if (!option?.required || !value?.startsWith("-")) {
      checked.push(arg);
      continue;
    }
    if (value.startsWith("--") || value === "-h" || named(value)) {
      throw new UsageError(
        `${arg} needs a value, but another flag follows it. For a value that looks like a flag, write ${option.long}=VALUE.`,
      );
    }
    checked.push(`${option.long}=${value}`);
    i++;
  }
  return checked;
}
