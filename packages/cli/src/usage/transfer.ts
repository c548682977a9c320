import { type Command, Option } from "commander";
import { notBlank, oneOf, repeatable, single } from "../flags.js";
import { define } from "./define.js";
import { domain, encoding, entity, ledgerFile, required, sheet, someTenants, tenant } from "./options.js";

const transfer = () => import("../commands/transfer.js");

export function addTransferCommands(program: Command): void {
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
    "read JSON, CSV, .xlsx, Markdown, chats, or another program's export",
    [() => import("../commands/import.js"), "importCommand"],
    [
      tenant("the tenant of records that name none"),
      entity("the entity of records that name none"),
      domain("the domain of records that name none"),
      new Option("--override", "let those three replace what the records say"),
      oneOf("--format <format>", "default: markdown for a .md file, else told by the content", [
        "jsonl",
        "csv",
        "markdown",
      ]),
      repeatable("--text-column <header>", "a table's column that has the text"),
      single("--tenant-column <header>", "the column that has the tenant"),
      single("--entity-column <header>", "the column that has the entity"),
      single("--case-column <header>", "the column that has the case"),
      single("--date-column <header>", "the column that has the time of creation"),
      oneOf("--date-order <order>", "whether 01/02/2025 has the day or the month first", ["dmy", "mdy"]),
      sheet(),
      encoding(),
      new Option("--dry-run", "check the file, and write nothing"),
      ledgerFile(),
    ],
  ).argument("<file...>", "the files; - for standard input", (path, earlier: string[] = []) => [
    ...earlier,
    notBlank(path),
  ]);
  define(
    program,
    "copy",
    "copy the store to another, and compare the two",
    [transfer, "copy"],
    [required(single("--to <url>", "the target store")), someTenants(), ledgerFile()],
  );
}
