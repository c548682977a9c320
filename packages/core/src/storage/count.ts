import { passes, whereFilter } from "../spi/attribute-filter.js";
import { factOf, isExpired } from "../spi/erasure.js";
import type { StoragePort } from "../spi/port.js";
import { matchesFilters } from "../spi/records.js";
import type { Selection } from "../spi/search.js";
import { walk } from "./walk.js";

const ROWS_PER_PAGE = 2_000;

/** Counts from the rows themselves, without their text, so that the count is exact and builds no index. */
export async function count(port: StoragePort, selection: Selection, now: number): Promise<number> {
  const { tenantId, entityIds, domains, asOf, includeSuperseded } = selection;
  const filter = await whereFilter(selection.where);
  let total = 0;
  let entityId: string | undefined;
  /** Of the entity being read: each fact's newest version so far. */
  const current = new Map<string, { createdAt: number; counted: boolean }>();
  for await (const page of walk(port, {
    tenantId,
    entityIds: entityIds === "all" ? undefined : entityIds,
    domain: domains !== "all" && domains.length === 1 ? domains[0] : undefined,
    // A later version in another case still supersedes.
    caseId: includeSuperseded ? selection.caseId : undefined,
    limit: ROWS_PER_PAGE,
    includeEmbeddings: false,
    withoutText: true,
  })) {
    for (const row of page) {
      if (domains !== "all" && !domains.includes(row.domain)) continue;
      if (isExpired(row, now) || row.createdAt > (asOf?.getTime() ?? Infinity)) continue;
      if (row.entityId !== entityId) current.clear();
      entityId = row.entityId;
      const fact = `${row.domain}\0${factOf(row)}`;
      const earlier = current.get(fact);
      if (earlier && earlier.createdAt > row.createdAt) continue;
      const counted = matchesFilters(selection, row, now) && passes(filter, row.attributes);
      total += Number(counted) - Number(earlier?.counted ?? false);
      if (!includeSuperseded) current.set(fact, { createdAt: row.createdAt, counted });
    }
  }
  return total;
}
