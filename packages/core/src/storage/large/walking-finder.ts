import { passes } from "../../spi/attribute-filter.js";
import { mapConcurrently } from "../../spi/concurrency.js";
import { factOf } from "../../spi/erasure.js";
import { LIMITS } from "../../spi/limits.js";
import type { StoragePort } from "../../spi/port.js";
import { matchesFilters } from "../../spi/records.js";
import type { Candidate, RowFinder } from "../../spi/search-index.js";
import { Haul } from "../haul.js";
import { walkPool } from "../walk.js";
import { type Asked, compareRows } from "./in-order.js";

/** For a port with no index of its own. It walks the whole pool, without its text, and keeps only the first rows. */
export function walkingFinder(port: StoragePort, { pool, query, filter }: Asked): RowFinder {
  return {
    async inOrder({ now, order, after, limit }) {
      const inOrder = compareRows(order);
      let first: Candidate[] = [];
      for await (const page of walkPool(port, pool, { caseId: query.caseId, withoutRestricted: true })) {
        for (const row of page) {
          if (after && inOrder(row, after) <= 0) continue;
          if (!matchesFilters(query, row, now) || !passes(filter, row.attributes)) continue;
          const { entityId, domain, seq, createdAt, importance, caseId, attributes } = row;
          const hasCase = caseId !== undefined;
          first.push({ entityId, domain, seq, createdAt, importance, hasCase, bytes: attributes.length });
        }
        first = first.sort(inOrder).slice(0, limit);
      }
      return first;
    },

    async read({ tenantId }, { keys }) {
      const byScope = new Map<string, Candidate[]>();
      for (const key of keys) {
        const scope = `${key.entityId}\0${key.domain}`;
        if (!byScope.get(scope)?.push(key)) byScope.set(scope, [key]);
      }
      // The walk did not show how long the texts are.
      const haul = new Haul(LIMITS.replyBytes);
      const rows = await mapConcurrently([...byScope.values()], async (ofScope) => {
        const { entityId, domain } = ofScope[0] as Candidate;
        const scope = { tenantId, entityId, domain };
        const { records } = await haul.fetch(
          port,
          scope,
          ofScope.map(({ seq }) => seq),
        );
        return port.readFacts && records.length > 0
          ? port.readFacts(scope, [...new Set(records.map(factOf))])
          : records;
      });
      return rows.flat();
    },
  };
}
