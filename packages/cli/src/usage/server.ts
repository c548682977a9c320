import { type Command, InvalidArgumentError } from "commander";
import { age, duration, repeatable, single, wholeNumber } from "../flags.js";
import { define } from "./define.js";
import { acceptResidue, entity, keepSecrets, language, ledgerFile, required, tenant } from "./options.js";

const keys = () => import("../commands/keys.js");

/** Listed here too, so that --help need not load the server. */
const PERMISSIONS = ["read", "write", "forget", "erase", "list", "hold", "admin", "metrics"];

function permissions(value: string): string[] {
  const names = value.split(",").map((name) => name.trim());
  if (names.every((name) => PERMISSIONS.includes(name))) return [...new Set(names)];
  throw new InvalidArgumentError(`It must be some of ${PERMISSIONS.join(",")}.`);
}

const port = (value: string): number => (value === "0" ? 0 : wholeNumber(65_535)(value));

/** A timer cannot wait much longer than this. */
function period(value: string): number {
  if (duration(value) <= duration("3w")) return duration(value);
  throw new InvalidArgumentError("It must be at most 3w.");
}

export function addServerCommands(program: Command): void {
  program.commandsGroup("Serving:");
  define(
    program,
    "serve",
    "serve the store over HTTP, to those who hold a key",
    [() => import("../commands/serve.js"), "serve"],
    [
      single("--host <address>", "where to listen (default: 127.0.0.1)"),
      single("--port <number>", "0 takes any free one (default: 7433)", port),
      repeatable("--allow-host <name>", "a name that clients reach it by"),
      single(
        "--max-body <bytes>",
        "the largest request (default: 8 MiB, and 96 MiB for a batch)",
        wholeNumber(2 ** 28),
      ),
      single("--rate-limit <requests>", "for each key, in a minute (default: 60000)", wholeNumber(10 ** 9)),
      single("--purge-every <duration>", "purge expired memories this often", period),
      single("--purge-older-than <duration>", "have those purges take older memories too", age),
      single(
        "--extractor <url>",
        "draw facts with this chat model, as URL?model=NAME (default: $CASEMEM_EXTRACTOR)",
      ),
      single("--oidc-issuer <url>", "accept this issuer's access tokens too"),
      single("--oidc-audience <value>", "the audience of those tokens: the server's public address"),
      single("--tenant-claim <name>", "the claim that names a token's tenant").conflicts("oidcTenant"),
      single("--oidc-tenant <id>", "or else the tenant of every token (default: the issuer's URL)"),
      single("--entity-claim <name>", "the claim that names a token's entity (default: sub)"),
      ledgerFile(),
      language(),
      acceptResidue(),
      keepSecrets(),
    ],
  );
  define(
    program,
    "access-id <entity>",
    "print what stands for an entity in the access log",
    [() => import("../commands/access-id.js"), "printAccessId"],
    [required(tenant())],
  );
  const group = program.command("keys").description("make and revoke the server's keys");
  define(
    group,
    "create",
    "print a new key, signed with the server's secret",
    [keys, "create"],
    [
      required(tenant()),
      entity("only this entity"),
      repeatable("--domain <name>", "only this domain"),
      required(single("--can <permissions>", `some of ${PERMISSIONS.join(",")}`, permissions)),
      single("--expires <duration>", "how long it lasts (default: 90d)", age),
      single("--name <name>", "the actor on receipts and in the ledger (default: its id)"),
    ],
  );
  define(
    group,
    "revoke [id]",
    "have every server on the store refuse a key",
    [keys, "revoke"],
    [
      tenant("in place of an id: every key issued so far for this tenant"),
      entity("only those for this entity"),
      ledgerFile(),
    ],
  );
  define(
    group,
    "reopen",
    "accept OIDC tokens for an erased tenant again",
    [keys, "reopen"],
    [required(tenant())],
  );
}
