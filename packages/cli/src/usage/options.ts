import { Option } from "commander";
import { repeatable, single } from "../flags.js";

export const required = (option: Option): Option => option.makeOptionMandatory();
export const tenant = (help = "the tenant"): Option => single("--tenant <id>", help);
export const entity = (help = "who or what the memories are about"): Option => single("--entity <id>", help);
export const domain = (help = "the kind of memory, such as chat"): Option => single("--domain <name>", help);
export const caseId = (help = "only this conversation, ticket or matter"): Option =>
  single("--case <id>", help);
export const scope = (): Option[] => [tenant(), entity(), domain()].map(required);
export const allTenants = (): Option =>
  new Option("--all-tenants", "every tenant in the store").conflicts("tenant");
export const someTenants = (): Option => repeatable("--tenant <id>", "only this tenant");
export const language = (): Option =>
  single("--language <name>", "the language of the memories (default: told from each text)");
export const sheet = (): Option => single("--sheet <name>", "the workbook's sheet, if several hold data");
export const encoding = (): Option =>
  single("--encoding <name>", "the file's encoding, such as windows-1250 (default: detected)");
export const ledgerFile = (): Option =>
  single("--ledger <file>", "the erasure ledger: a path or a postgres:// address (default: $CASEMEM_LEDGER)");
export const acceptResidue = (): Option =>
  new Option("--accept-residue", "erase on a backend that keeps a readable copy");
export const keepSecrets = (): Option =>
  new Option("--keep-secrets", "save credentials and card numbers as they are given, unmasked");
export const reference = (): Option =>
  single("--reference <text>", "a ticket or request number for the receipt");
export const actor = (): Option =>
  single("--actor <name>", "who is erasing (default: $CASEMEM_ACTOR, else your login)");
export const erasing = (ledger: Option = ledgerFile()): Option[] => [
  new Option("--dry-run", "count what would be erased, and erase nothing"),
  new Option("-y, --yes", "do not ask first"),
  new Option("--scrub", "then clear erased bytes from the engine's files"),
  ledger,
  reference(),
  actor(),
  acceptResidue(),
];
