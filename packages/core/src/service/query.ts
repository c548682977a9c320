import { hasSearchableTerms } from "../recall/question.js";
import type { CheckedQuery } from "../spi/backend.js";
import { mapConcurrently } from "../spi/concurrency.js";
import { MemoryError } from "../spi/errors.js";
import type { Memory } from "../spi/memory.js";
import { compareMemories, matchesQuery, toMemory } from "../spi/records.js";
import type { ServiceDriver, ServiceEntry, ServiceScope } from "./driver.js";
import type { Envelope } from "./envelope.js";
import { cutShort } from "./flow.js";

async function candidates(
  driver: ServiceDriver,
  query: CheckedQuery,
  scope: ServiceScope,
  now: number,
): Promise<ServiceEntry[]> {
  function accepts(envelope: Envelope): boolean {
    const { tenantId, entityId, domain } = envelope;
    if (tenantId !== scope.tenantId || entityId !== scope.entityId || domain !== scope.domain) {
      throw new MemoryError(
        "UNAVAILABLE",
        "The service answered with a memory of another scope. Check that its version is supported.",
      );
    }
    return matchesQuery(query, { ...envelope, text: "" }, now);
  }

  const { question, order, limit } = query;
  if (question === undefined) return (await driver.list(scope)).filter(({ envelope }) => accepts(envelope));
  // Filters apply after the service's own cut, so ask for more until enough pass. Other orders need every hit.
  for (let wanted = limit; ; wanted *= 4) {
    const size = Math.min(wanted, driver.searchCap);
    const { entries, complete } = await driver.search(scope, { question, size, accepts });
    if (complete || (order === "relevance" && entries.length >= limit)) return entries;
    if (size === driver.searchCap) throw cutShort(`The service's search stops at ${size} hits`);
  }
}

export async function queryService(
  driver: ServiceDriver,
  query: CheckedQuery,
  now: number,
): Promise<Memory[]> {
  const { tenantId, domain, caseId, question, limit } = query;
  if (question !== undefined && !hasSearchableTerms(question)) return [];
  const perEntity = await mapConcurrently([...new Set(query.entityIds)], (entityId) =>
    candidates(driver, query, { tenantId, entityId, domain, caseId }, now),
  );
  const compare = compareMemories(query.order);
  const waiting = perEntity
    .flat()
    .map(({ envelope, score, text }) => ({ ...envelope, score, text }))
    .sort((a, b) => compare(a, b) || b.order - a.order);

  const memories: Memory[] = [];
  while (memories.length < limit && waiting.length > 0) {
    const loaded = await mapConcurrently(waiting.splice(0, limit - memories.length), async (entry) => {
      const text = await entry.text();
      if (text === undefined) return [];
      const memory = toMemory({ ...entry, text, embedding: undefined });
      if (entry.score !== undefined) memory.score = Math.max(entry.score, Number.EPSILON);
      return [memory];
    });
    memories.push(...loaded.flat());
  }
  return memories;
}
