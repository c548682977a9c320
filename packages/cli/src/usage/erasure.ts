import { type Command, Option } from "commander";
import { age, fraction, notBlank, repeatable, single, wholeNumber } from "../flags.js";
import { define } from "./define.js";
import {
  actor,
  allTenants,
  caseId,
  domain,
  encoding,
  entity,
  erasing,
  ledgerFile,
  reference,
  required,
  scope,
  sheet,
  someTenants,
  tenant,
} from "./options.js";

const erase = () => import("../commands/erase.js");
const ledger = () => import("../commands/ledger.js");
const upkeep = () => import("../commands/upkeep.js");

const mentions = () => import("../commands/mentions.js");
const prove = () => import("../commands/prove.js");

const head = () => repeatable("--head <head>", "the ledger head on the latest receipt, to detect truncation");
const ledgers = () =>
  repeatable("--ledger <file>", "a ledger: a path or a postgres:// address (default: $CASEMEM_LEDGER)");

export function addErasingCommands(program: Command): void {
  program.commandsGroup("Erasure:");
  define(
    program,
    "erase",
    "erase one domain, case or fact of an entity",
    [erase, "erase"],
    [
      ...scope(),
      caseId(),
      single("--fact <id>", "only this fact, in every version").conflicts("case"),
      ...erasing(),
    ],
  );
  define(
    program,
    "erase-id",
    "erase one memory",
    [erase, "eraseId"],
    [required(tenant()), required(entity()), ...erasing()],
  ).argument("<id>", "the memory's id", notBlank);
  define(
    program,
    "erase-entity",
    "erase everything about an entity, or a list of them",
    [erase, "eraseEntity"],
    [
      repeatable("--tenant <id>", "the tenant"),
      allTenants().conflicts("from"),
      single("--from <file>", "a list: .xlsx, CSV, TSV or one id a line; - for standard input"),
      single("--column <name>", "the list's id column: its header, or its number if there is no header"),
      single("--tenant-column <name>", "the list's tenant column (default: one headed tenantId)"),
      sheet(),
      encoding(),
      single("--concurrency <n>", "erasures under way at once (default: 8)", wholeNumber(256)),
      new Option("--allow-none", "succeed even if no id of the list is found"),
      ...erasing(),
    ],
  ).argument("[entity]", "the entity's id", notBlank);
  define(
    program,
    "erase-tenant",
    "erase everything in a tenant",
    [erase, "eraseTenant"],
    [required(tenant()), ...erasing()],
  );
  define(
    program,
    "purge",
    "erase what meets every retention condition given",
    [erase, "purge"],
    [
      repeatable("--tenant <id>", "the tenant"),
      allTenants(),
      entity("only this entity"),
      domain("only this domain"),
      caseId(),
      new Option("--expired", "past its expiry"),
      single("--older-than <duration>", "created longer ago than this, such as 90d", age).conflicts(
        "createdBefore",
      ),
      single("--created-before <time>", "created before this ISO 8601 time"),
      single("--stored-before <time>", "last written before this time"),
      single("--importance-below <0-1>", "with an importance below this", fraction),
      ...erasing(),
    ],
  );
  define(
    program,
    "mentions",
    "find a name, an email or a number anywhere in a tenant",
    [mentions, "mentions"],
    [
      required(tenant()),
      single("--except <entity>", "the entity whose words they are, whose own memories are left out"),
      new Option("--redact", "replace those words with [redacted]"),
      new Option("--dry-run", "show what --redact would change, and change nothing"),
      new Option("-y, --yes", "do not ask first"),
      ledgerFile(),
      reference(),
      actor(),
    ],
  ).argument("<text...>", "each name, email or number, in quotes if it has spaces");
  define(
    program,
    "rectify",
    "replace a memory's wrong text for good",
    [() => import("../commands/rectify.js"), "rectify"],
    [required(tenant()), required(entity()), ledgerFile(), reference(), actor()],
  )
    .argument("<id>", "the memory's id", notBlank)
    .argument("<text>", "what it should say", notBlank);
  define(
    program,
    "prove",
    "report that an entity is erased, recorded and still absent",
    [prove, "prove"],
    [required(tenant()), ledgers(), head()],
  ).argument("<entity>", "the entity's id", notBlank);
  define(program, "scrub", "clear erased bytes from the engine's files", [upkeep, "scrub"]);
  const group = program.command("ledger").description("verify, replay or copy the erasure ledger");
  define(
    group,
    "verify",
    "fail if anything erased is in the store",
    [ledger, "verify"],
    [ledgers(), head(), someTenants()],
  );
  define(
    group,
    "replay",
    "do again what a restore undid",
    [ledger, "replay"],
    [head(), someTenants(), ...erasing(ledgers())],
  );
  define(
    group,
    "copy",
    "move the ledger into a new one, such as a file into Postgres",
    [ledger, "copy"],
    [required(single("--to <ledger>", "a postgres:// address or a path")), ledgerFile()],
  );
}
