import { type Command, Option } from "commander";
import {
  attributes,
  duration,
  fraction,
  jsonObject,
  notBlank,
  oneOf,
  repeatable,
  single,
  wholeNumber,
} from "../flags.js";
import { define } from "./define.js";
import {
  acceptResidue,
  caseId,
  domain,
  entity,
  keepSecrets,
  language,
  ledgerFile,
  required,
  scope,
  tenant,
} from "./options.js";

const memories = () => import("../commands/memories.js");
const stats = () => import("../commands/stats.js");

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

export function addMemoryCommands(program: Command): void {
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
    "explain",
    "recall as an agent would, and say why a memory was left out",
    [() => import("../commands/explain.js"), "explain"],
    [
      ...scope(),
      single("--memory <id>", "the memory to give a verdict on"),
      caseId("only this thread"),
      single("--as-of <time>", "as things stood at this time"),
      single("--time-zone <name>", "for dates in the question and the prompt (default: UTC)"),
      single(
        "--top-k <n>",
        "the most items in the prompt, apart from the profile (default: 24)",
        wholeNumber(1000),
      ),
      single("--max-chars <n>", "the longest prompt (default: 4000)", wholeNumber(2 ** 20)),
      new Option("--profile", "give the entity's profile even when nothing matches"),
      language(),
    ],
  ).argument("<question>", "the user's message", notBlank);
  define(
    program,
    "search",
    "find memories across a tenant's entities and domains",
    [() => import("../commands/search.js"), "search"],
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
    [() => import("../commands/mcp.js"), "mcp"],
    [
      ...scope(),
      new Option("--profile", "give the entity's profile even when nothing matches"),
      single(
        "--time-zone <name>",
        "for dates in questions and answers, such as Europe/Lisbon (default: UTC)",
      ),
      language(),
      ledgerFile(),
      acceptResidue(),
      keepSecrets(),
    ],
  );
}
