import { type Command, Option } from "commander";
import { notBlank, single } from "../flags.js";
import { define } from "./define.js";
import { caseId, domain, entity, ledgerFile, required, tenant } from "./options.js";

const holds = () => import("../commands/holds.js");

export function addHoldCommands(program: Command): void {
  const group = program.command("hold").description("place, release or list legal holds and restrictions");
  define(
    group,
    "add",
    "keep an entity's memories from being erased or rewritten",
    [holds, "add"],
    [
      required(tenant()),
      required(single("--reference <text>", "the matter or order, which a refused erasure names")),
      domain("only this domain"),
      caseId(),
      new Option("--restrict", "also keep them out of every search and prompt, and store nothing new there"),
      ledgerFile(),
    ],
  ).argument("<entity>", "the entity's id", notBlank);
  define(
    group,
    "release",
    "end a hold",
    [holds, "release"],
    [required(tenant()), entity("the entity that it is on"), ledgerFile()],
  ).argument("<id>", "the hold's id", notBlank);
  define(
    group,
    "list",
    "list a tenant's holds, oldest first",
    [holds, "list"],
    [required(tenant()), entity("only this entity")],
  );
}
