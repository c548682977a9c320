import { Command, Option } from "commander";
import {
  age,
  attributes,
  duration,
  fraction,
  jsonObject,
  notBlank,
  oneOf,
  repeatable,
  single,
  wholeNumber,
} from "./flags.js";
import { VERSION } from "./version.js";

// Each action imports its own code, so that --help loads nothing but this file and commander.
const memories = () => import("./commands/memories.js");
const stats = () => import("./commands/stats.js");
const erase = () => import("./commands/erase.js");
const ledger = () => import("./commands/ledger.js");
const transfer = () => import("./commands/transfer.js");
const upkeep = () => import("./commands/upkeep.js");
const demo = () => import("./commands/demo.js");

const required = (option: Option) => option.makeOptionMandatory();
const tenant = (help = "the tenant") => single("--tenant <id>", help);
const entity = (help = "who or what the memories are about") => single("--entity <id>", help);
const domain = (help = "the kind of memory, such as chat") => single("--domain <name>", help);
const caseId = (help = "only this conversation, ticket or matter") => single("--case <id>", help);
const scope = () => [tenant(), entity(), domain()].map(required);
const allTenants = () => new Option("--all-tenants", "every tenant in the store").conflicts("tenant");
const someTenants = () => repeatable("--tenant <id>", "only this tenant");
const language = () => single("--language <name>", "the language of the memories (default: english)");
const ledgerFile = () => single("--ledger <file>", "the erasure ledger (default: $CASEMEM_LEDGER)");
const head = () => single("--head <head>", "the ledger head on the latest receipt, to detect truncation");
const acceptResidue = () => new Option("--accept-residue", "erase on a backend that keeps a readable copy");
const asking = (...moreOrders: string[]) => [
  caseId(),
  attributes("only memories with this attribute"),
  single("--since <time>", "only from this ISO 8601 time on"),
  single("--until <time>", "only before this time"),
  single("--fact <id>", "only this fact"),
  single("--as-of <time>", "as things stood at this time"),
  new Option("--history", "also show the versions of a fact that have been superseded"),
  single(
    "--time-zone <name>",
    "for dates in the question and the table, such as Europe/Lisbon (default: UTC)",
  ),
  oneOf("--order <order>", "default: relevance with a question", [
    "relevance",
    "chronological",
    ...moreOrders,
    "salience",
  ]),
  single("--limit <n>", "the most to show (default: 20)", wholeNumber(1000)),
  new Option("--explain", "show the matched terms and the parts of each score"),
  language(),
];
const erasing = () => [
  new Option("--dry-run", "count what would be erased, and erase nothing"),
  new Option("-y, --yes", "do not ask first"),
  new Option("--scrub", "then clear erased bytes from the engine's files"),
  ledgerFile(),
  single("--reference <text>", "a ticket or request number for the receipt"),
  single("--actor <name>", "who is erasing (default: $CASEMEM_ACTOR, else your login)"),
  acceptResidue(),
];

/** Calls a module's export with the command's flags, global ones included, and then its arguments. */
function define<Name extends string>(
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

function addMemoryCommands(program: Command): void {
  program.commandsGroup("Memories:");
  define(
    program,
    "remember",
    "store one memory",
    [memories, "remember"],
    [
      ...scope(),
      caseId("the conversation, ticket or matter"),
      attributes("an attribute"),
      single("--id <id>", "the memory's id; storing an id again replaces it"),
      single(
        "--fact <id>",
        "make it the next version of this fact, or a correction of the memory with this id",
      ),
      single("--ttl <duration>", "expire after this long, such as 30d", duration),
      single("--importance <0-1>", "how much it matters", fraction),
    ],
  ).argument("<text>", "what to remember", notBlank);
  define(
    program,
    "recall",
    "find memories, or list the newest",
    [memories, "recall"],
    [
      required(tenant()),
      required(repeatable("--entity <id>", "who or what the memories are about")),
      required(domain()),
      ...asking(),
    ],
  ).argument("[question]", "plain text");
  define(
    program,
    "search",
    "find memories across a tenant's entities and domains",
    [() => import("./commands/search.js"), "search"],
    [
      required(tenant()),
      repeatable("--entity <id>", "who or what the memories are about"),
      new Option("--all-entities", "every entity of the tenant").conflicts("entity"),
      repeatable("--domain <name>", "the kind of memory, such as chat"),
      new Option("--all-domains", "every domain").conflicts("domain"),
      single("--where <json>", `a filter on attributes, such as '{"priority":{"$gte":3}}'`, jsonObject),
      ...asking("oldest"),
      single("--cursor <cursor>", "go on from the page that gave this"),
    ],
  ).argument("[question]", "plain text");
  define(
    program,
    "stats",
    "count the memories of the store, a tenant or an entity",
    [stats, "stats"],
    [tenant("this tenant, by domain"), entity("this entity, by domain and by case")],
  );
  define(
    program,
    "entities",
    "list a tenant's entities, with their counts",
    [stats, "entities"],
    [required(tenant())],
  );
  define(
    program,
    "mcp",
    "serve one entity's memory to an MCP client over stdio",
    [() => import("./commands/mcp.js"), "mcp"],
    [
      ...scope(),
      new Option("--profile", "fill the rest of each answer with what is known of the entity"),
      single(
        "--time-zone <name>",
        "for dates in questions and answers, such as Europe/Lisbon (default: UTC)",
      ),
      language(),
      ledgerFile(),
      acceptResidue(),
    ],
  );
}

function addErasingCommands(program: Command): void {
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
      single("--from <file>", "a list: CSV, TSV or one id a line; - for standard input"),
      single("--column <name>", "the list's id column: its header, or its number if there is no header"),
      single("--tenant-column <name>", "the list's tenant column (default: one headed tenantId)"),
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
  define(program, "scrub", "clear erased bytes from the engine's files", [upkeep, "scrub"]);
  const group = program.command("ledger").description("verify or replay the erasure ledger");
  define(
    group,
    "verify",
    "fail if anything erased is in the store",
    [ledger, "verify"],
    [ledgerFile(), head(), someTenants()],
  );
  define(
    group,
    "replay",
    "erase again what a restore brought back",
    [ledger, "replay"],
    [head(), someTenants(), ...erasing()],
  );
}

function addTransferCommands(program: Command): void {
  program.commandsGroup("Moving data:");
  define(
    program,
    "export",
    "write out an entity or a tenant",
    [transfer, "exportCommand"],
    [
      required(tenant()),
      entity("only this entity"),
      domain("only this domain"),
      oneOf("--format <format>", "default: csv if --output ends in .csv, else jsonl", ["jsonl", "csv"]),
      single("-o, --output <file>", "write here, not to standard output"),
      new Option("--no-embeddings", "leave vectors out"),
    ],
  );
  define(
    program,
    "import",
    "read JSON Lines, a JSON array or a Markdown memory file",
    [transfer, "importCommand"],
    [
      tenant("the tenant of records that name none"),
      entity("the entity of records that name none"),
      domain("the domain of records that name none"),
      new Option("--override", "let those three replace what the records say"),
      oneOf("--format <format>", "default: markdown for a .md file, else jsonl", ["jsonl", "markdown"]),
      new Option("--dry-run", "check the file, and write nothing"),
      ledgerFile(),
    ],
  ).argument("<file>", "the file; - for standard input", notBlank);
  define(
    program,
    "copy",
    "copy the store to another, and compare the two",
    [transfer, "copy"],
    [required(single("--to <url>", "the target store")), someTenants(), ledgerFile()],
  );
}

function addSetupCommands(program: Command): void {
  program.commandsGroup("Setting up:");
  define(
    program,
    "migrate",
    "create the store, or bring its schema up to date",
    [upkeep, "migrate"],
    [new Option("--print", "print the SQL for an empty database, and connect to nothing")],
  );
  define(
    program,
    "reembed",
    "give a vector to each memory that lacks one from the embedder",
    [() => import("./commands/reembed.js"), "reembed"],
    [required(tenant()), entity("only this entity")],
  );
  define(program, "backends", "list the backends, and say which one is in use and why", [upkeep, "backends"]);
  define(program, "doctor", "check the store and its settings", [upkeep, "doctor"], [ledgerFile()]);
  define(
    program,
    "demo",
    "remember in one process, recall in another, then erase",
    [demo, "demo"],
    [new Option("--smoke", "end with a line for machines"), acceptResidue()],
  );
  define(program, "demo-step <step> <entity>", "", [demo, "demoStep"]);
  program.helpCommand("help [command]", "show a command's help");
}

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
  addTransferCommands(program);
  addSetupCommands(program);
  return program;
}
