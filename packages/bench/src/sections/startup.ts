import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { cost, printTable } from "../report.js";
import { interleave } from "../timing.js";

export async function startup(): Promise<void> {
  const command = join(import.meta.dirname, "../../../../dist/casemem.js");
  const { help, empty } = await interleave(
    {
      help: () => execFileSync(process.execPath, [command, "--help"]),
      empty: () => execFileSync(process.execPath, ["--eval", ""]),
    },
    { rounds: 21, warmUp: 2 },
  );
  printTable(
    "Start-up: times an empty Node script, target 3× (ours / empty, ms)",
    ["Command", "Result"],
    [["`casemem --help`", cost(help, empty, 3)]],
  );
}
