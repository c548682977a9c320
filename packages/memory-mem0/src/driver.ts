import type { EntityKey } from "@casemem/core";
import { cutShort, deleteUntilEmpty, mapConcurrently } from "@casemem/core/internal";
import {
  decodeEnvelope,
  encodeEnvelope,
  ServiceClient,
  type ServiceDriver,
  type ServiceEntry,
  type ServiceSettings,
  type ServiceWrite,
  serviceId,
} from "@casemem/core/service";
import { z } from "zod";

const LIST_CAP = 1000;
const UUID = z.guid().lowercase();
const ROW = z.object({
  id: UUID,
  memory: z.string(),
  user_id: z.string().nullish(),
  agent_id: z.string().nullish(),
  run_id: z.string().nullish(),
  score: z.number().nullish(),
  metadata: z.object({ casemem: z.unknown().optional() }).nullish(),
});
const ROWS = z.object({ results: z.array(ROW) });
const ADDED = z.object({
  results: z.tuple([z.object({ id: UUID, event: z.literal("ADD"), memory: z.string() })]),
});
type Row = z.infer<typeof ROW>;
type Where = EntityKey & { domain?: string; caseId?: string };

function toEntry(row: Row): ServiceEntry {
  return { envelope: { ...decodeEnvelope(row.metadata?.casemem), memoryId: row.id }, text: () => row.memory };
}

export function mem0Driver(settings: ServiceSettings): ServiceDriver {
  const client = new ServiceClient(settings, "x-api-key");
  const { namespace } = settings;

  function filtersOf({ tenantId, entityId, domain, caseId }: Where): Record<string, string> {
    return {
      user_id: serviceId(namespace, tenantId, entityId),
      ...(domain !== undefined && { agent_id: serviceId("domain", domain) }),
      ...(caseId !== undefined && { run_id: serviceId("case", caseId) }),
    };
  }

  const isWithin = (row: Row, where: Where): boolean =>
    Object.entries(filtersOf(where)).every(([key, id]) => row[key as keyof Row] === id);

  async function listRows(where: Where): Promise<Row[]> {
    const query = new URLSearchParams({ ...filtersOf(where), top_k: `${LIST_CAP}` });
    const { results } = await client.call({
      method: "GET",
      path: `/memories?${query}`,
      reply: ROWS.validate,
    });
    if (!results.every((row) => isWithin(row, where))) throw client.malformed();
    return results;
  }

  async function add(write: ServiceWrite): Promise<string> {
    const { results } = await client.call({
      method: "POST",
      path: "/memories",
      body: {
        messages: [{ role: "user", content: write.text }],
        ...filtersOf(write),
        metadata: { casemem: encodeEnvelope(write) },
        infer: false,
      },
      reply: ADDED.validate,
    });
    if (results[0].memory !== write.text) throw client.malformed();
    return results[0].id;
  }

  /** Mem0 checks no owner on get or delete, and answers 502 to an id that is no UUID. */
  async function findOwn(entity: EntityKey, id: string): Promise<string[]> {
    if (!UUID.validate(id)) return [];
    const row = await client.call({ method: "GET", path: `/memories/${id}`, reply: ROW.nullable().validate });
    return row && isWithin(row, entity) ? [id] : [];
  }

  return {
    capabilities: [
      "erase-domain",
      "erase-case",
      "erase-entity",
      "erase-by-id",
      "durable",
      "read-your-writes",
      "expiry",
      "semantic-search",
    ],
    findings: [
      {
        severity: "warning",
        problem:
          "Mem0 keeps the text of erased memories readable in its history, so erasing needs acceptResidue.",
        remedy:
          "Clear the history database on the Mem0 server after erasures, or use a backend with complete erasure.",
        lacks: "complete-erasure",
      },
    ],
    searchCap: 2000,
    probe: () => listRows({ tenantId: "", entityId: "" }),
    write: (_entity, writes) => mapConcurrently(writes, add),

    async list(scope) {
      const rows = await listRows(scope);
      if (rows.length >= LIST_CAP) throw cutShort("Mem0 lists only the oldest 1,000 memories of a scope");
      return rows.map(toEntry);
    },

    async search(scope, { question, size, accepts }) {
      const { results } = await client.call({
        method: "POST",
        path: "/search",
        safe: true,
        body: { query: question, filters: filtersOf(scope), top_k: size },
        reply: ROWS.validate,
      });
      const entries = results.map((row) => ({ ...toEntry(row), score: row.score ?? 0 }));
      return {
        entries: entries.filter(({ envelope }) => accepts(envelope)),
        complete: results.length < size,
      };
    },

    // One by one: Mem0's scoped delete gives no count, needs admin rights and widens on an empty parameter.
    async erase({ memoryId, ...where }) {
      const deleted = await deleteUntilEmpty(
        async () =>
          memoryId === undefined ? (await listRows(where)).map(({ id }) => id) : findOwn(where, memoryId),
        (id) =>
          client.callUnless([404], {
            method: "DELETE",
            path: `/memories/${id}`,
            reply: z.unknown().validate,
          }),
      );
      return deleted.length;
    },
  };
}
