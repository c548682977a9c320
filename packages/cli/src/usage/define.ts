import type { Command, Option } from "commander";

/**
 * Calls a module's export with the command's flags, global ones included, and then its arguments.
 * The module loads only then, so that --help needs nothing but this folder and commander.
 */
export function define<Name extends string>(
  parent: Command,
  usage: string,
  summary: string,
  [load, name]: [() => Promise<Record<NoInfer<Name>, (...args: never[]) => Promise<void>>>, Name],
  options: Option[] = [],
): Command {
  const command = parent.command(usage, { hidden: summary === "" }).description(summary);
  for (const option of options) command.addOption(option);
  return command.action(async () => {
    const action = (await load())[name];
    await action(...([command.optsWithGlobals(), ...command.processedArgs] as never[]));
  });
}
