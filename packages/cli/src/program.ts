import { Command } from "commander";
import { duration, single } from "./flags.js";
import { addErasingCommands } from "./usage/erasure.js";
import { addHoldCommands } from "./usage/holds.js";
import { addMemoryCommands } from "./usage/memories.js";
import { addServerCommands } from "./usage/server.js";
import { addSetupCommands } from "./usage/setup.js";
import { addTransferCommands } from "./usage/transfer.js";
import { VERSION } from "./version.js";

export function buildProgram(): Command {
  const program = new Command("casemem")
    .description("Long-term memory for agents and case-handling applications.")
    .version(VERSION)
    .addOption(
      single(
        "--url <url>",
        "the store (default: $CASEMEM_URL, else this application's backend, else sqlite:casemem.db)",
      ),
    )
    .option("--json", "print the result as one JSON value")
    .addOption(single("--timeout <duration>", "the longest wait for one round trip (default: 10s)", duration))
    .addOption(
      single(
        "--embedder <model>",
        "recall by meaning: local, local:MODEL or URL?model=NAME (default: $CASEMEM_EMBEDDER)",
      ),
    )
    .configureHelp({ showGlobalOptions: true })
    // Commander quotes what it refuses, which may be an address with its password.
    .configureOutput({ outputError: (text, write) => write(text.replace(/:\/\/.*[^'\n](?=')/g, "://…")) })
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride();
  addMemoryCommands(program);
  addErasingCommands(program);
  addHoldCommands(program);
  addTransferCommands(program);
  addServerCommands(program);
  addSetupCommands(program);
  return program;
}
