import { type FactVersion, FactVersions } from "../recall/fact-versions.js";
import { passes, whereFilter } from "../spi/attribute-filter.js";
import { factOf } from "../spi/erasure.js";
import type { StoragePort } from "../spi/port.js";
import { matchesFilters } from "../spi/records.js";
import type { Selection } from "../spi/search.js";
import { walkPool } from "./walk.js";

/** Counts from the rows themselves, without their text, so that the count is exact and builds no index. */
export async function count(port: StoragePort, selection: Selection, now: number): Promise<number> {
  const { asOf, includeSuperseded } = selection;
  const filter = whereFilter(selection.where);
  let total = 0;
  let entityId: string | undefined;
  const noVersions = () => new FactVersions<string, FactVersion & { matches: boolean }>(now, asOf);
  /** Those of the entity being read. */
  let versions = noVersions();
  const currentMatches = (): number => versions.current().filter(({ matches }) => matches).length;
  // A later version in another case still supersedes.
  for await (const page of walkPool(port, selection, {
    caseId: includeSuperseded ? selection.caseId : undefined,
  })) {
    for (const row of page) {
      if (row.entityId !== entityId) {
        total += currentMatches();
        versions = noVersions();
        entityId = row.entityId;
      }
      const { createdAt, seq, expiresAt } = row;
      const matches = matchesFilters(selection, row, now) && passes(filter, row.attributes);
      if (includeSuperseded) total += Number(matches);
      else versions.add(`${row.domain}\0${factOf(row)}`, { createdAt, seq, expiresAt, matches });
    }
  }
  return total + currentMatches();
}
