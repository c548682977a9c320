import type { Command, Option } from "commander";
import { UsageError } from "./flags.js";
import { warn } from "./terminal.js";

function optionsOf(command: Command): Option[] {
  return [...command.options, ...command.commands.flatMap(optionsOf)];
}

/**
 * Joins each flag to its value before commander reads them. Left to itself, it takes `--reference $UNSET --dry-run`
 * for a real erasure, and an id such as `-Vx1` for `--version`, which exits 0.
 */
export function checkedArguments(program: Command, args: string[]): string[] {
  // Node reads each bad byte as U+FFFD, which is also a character that a real id or text may hold.
  if (args.some((arg) => arg.includes("\ufffd"))) {
    warn(
      "An argument holds U+FFFD, the mark of a byte that is not UTF-8, so different ids may read alike. Set the terminal, or save the script, to UTF-8.",
    );
  }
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
