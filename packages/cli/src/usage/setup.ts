import { type Command, Option } from "commander";
import { repeatable } from "../flags.js";
import { define } from "./define.js";
import { acceptResidue, entity, language, ledgerFile, required, tenant } from "./options.js";

const upkeep = () => import("../commands/upkeep.js");
const seal = () => import("../commands/seal.js");
const demo = () => import("../commands/demo.js");

export function addSetupCommands(program: Command): void {
  program.commandsGroup("Setting up:");
  define(
    program,
    "migrate",
    "create the store, or bring its schema and its index of words up to date",
    [upkeep, "migrate"],
    [new Option("--print", "print the SQL, and connect to nothing"), language()],
  );
  define(
    program,
    "reembed",
    "give a vector to each memory that lacks one from the embedder",
    [() => import("../commands/reembed.js"), "reembed"],
    [required(tenant()), entity("only this entity")],
  );
  define(program, "backends", "list the backends, and say which one is in use and why", [upkeep, "backends"]);
  define(program, "doctor", "check the store and its settings", [upkeep, "doctor"], [ledgerFile()]);
  const sealing = program.command("seal").description("rotate or recover the keys of a sealed store");
  define(sealing, "rotate", "encrypt every key under $CASEMEM_SEAL_NEW_MASTER", [seal, "rotate"]);
  define(
    sealing,
    "recover",
    "accept a restored key store, and destroy erased people's keys again",
    [seal, "recover"],
    [
      repeatable("--ledger <file>", "a path or a postgres:// address (default: $CASEMEM_LEDGER)"),
      new Option("--without-ledger", "you keep no ledger, and will erase those people again yourself"),
      new Option("--discard-lost", "delete the rows whose keys are lost, as no newer backup has them"),
    ],
  );
  define(
    program,
    "demo",
    "remember in one process, recall in another, then erase",
    [demo, "demo"],
    [
      new Option("--smoke", "end with a line for machines"),
      new Option("--serve", "open the inspector on invented people instead").conflicts("smoke"),
      acceptResidue(),
    ],
  );
  define(program, "demo-step <step> <entity>", "", [demo, "demoStep"]);
  program.helpCommand("help [command]", "show a command's help");
}
