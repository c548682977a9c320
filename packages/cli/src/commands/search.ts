import type { Filter, SearchRequest } from "@casemem/core";
import { UsageError } from "../flags.js";
import { note, printResult } from "../terminal.js";
import { type AskingFlags, ask, foundLines } from "./memories.js";

interface SearchFlags extends AskingFlags {
  entity?: string[];
  allEntities?: boolean;
  domain?: string[];
  allDomains?: boolean;
  where?: Filter;
  order?: SearchRequest["order"];
  cursor?: string;
}

function namedOrAll(named: string[] | undefined, all: boolean | undefined, flags: string): string[] | "all" {
  if (named) return named;
  if (all) return "all";
  throw new UsageError(`Give ${flags}.`);
}

function filterOf({ where, attr = {} }: SearchFlags): Filter | undefined {
  const equalities = Object.entries(attr).map(([path, value]) => ({ [path]: { $eq: value } }));
  return equalities.length === 0
    ? where
    : { $and: where === undefined ? equalities : [where, ...equalities] };
}

export async function search(flags: SearchFlags, question: string | undefined): Promise<void> {
  const entityIds = namedOrAll(flags.entity, flags.allEntities, "--entity or --all-entities");
  const domains = namedOrAll(flags.domain, flags.allDomains, "--domain or --all-domains");
  const { order, cursor, timeZone } = flags;
  const page = await ask(flags, question, (store, asked) =>
    store.search({ ...asked, entityIds, domains, where: filterOf(flags), order, cursor }),
  );
  const several = (ids: string[] | "all") => ids === "all" || ids.length > 1;
  printResult(
    flags,
    page,
    foundLines(page.memories, { withEntity: several(entityIds), withDomain: several(domains), timeZone }),
  );
  if (page.cursor && !flags.json) note(`There are more. Repeat the command with --cursor ${page.cursor}`);
}
