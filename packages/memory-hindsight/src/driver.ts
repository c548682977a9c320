import { type EntityKey, MemoryError, resolveWrite } from "@casemem/core";
import {
  decodeEnvelope,
  deleteUntilEmpty,
  encodeEnvelope,
  mapConcurrently,
  readAllPages,
  ServiceClient,
  type ServiceDriver,
  type ServiceEntry,
  type ServiceSettings,
  type ServiceWrite,
  serviceId,
} from "@casemem/core/service";
import { z } from "zod";

const PAGE_SIZE = 100;
const ITEMS_PER_WRITE = 20;
/** Recall is bounded in tokens. A unit has up to 3,000 characters, and a token is at least a byte. */
const MOST_TOKENS_PER_UNIT = 12_000;
/** How many candidates a recall considers at the default budget. */
const RECALL_CAP = 300;

const METADATA = z.object({ casemem: z.unknown().optional() }).nullish();
const SUCCESS = z.object({ success: z.literal(true) });
const RETAINED = SUCCESS.extend({ async: z.literal(false) });
const DOCUMENT = z.object({ original_text: z.string(), document_metadata: METADATA });
const DOCUMENTS = z.object({
  items: z.array(z.object({ id: z.string(), tags: z.array(z.string()), document_metadata: METADATA })),
  total: z.number(),
});
const UNITS = z.object({
  results: z.array(
    z.object({ document_id: z.string(), metadata: METADATA, scores: z.object({ final: z.number() }) }),
  ),
});
const CONFIG = z.object({
  config: z.object({
    retain_extraction_mode: z.string(),
    enable_observations: z.unknown().optional(),
    store_document_text: z.unknown().optional(),
    audit_log_enabled: z.unknown().optional(),
  }),
});

type Where = EntityKey & { domain?: string; caseId?: string };

function tagsOf({ domain, caseId }: Where): string[] {
  return Object.entries({ domain, case: caseId }).flatMap(([kind, id]) =>
    id === undefined ? [] : serviceId(kind, id),
  );
}

const documentId = (memoryId: string): string => serviceId("memory", memoryId);

export function hindsightDriver(settings: ServiceSettings): ServiceDriver {
  const client = new ServiceClient(settings);
  const bank = ({ tenantId, entityId }: EntityKey): string =>
    `/v1/default/banks/${serviceId(settings.namespace, tenantId, entityId)}`;
  const documentPath = (entity: EntityKey, id: string): string =>
    `${bank(entity)}/documents/${encodeURIComponent(id)}`;

  async function listPage(where: Where, index: number): Promise<z.infer<typeof DOCUMENTS>> {
    const tags = tagsOf(where);
    const query = new URLSearchParams({ limit: `${PAGE_SIZE}`, offset: `${index * PAGE_SIZE}` });
    for (const tag of tags) query.append("tags", tag);
    // The default match also returns what has no tags, or only one of them.
    if (tags.length > 0) query.set("tags_match", "all_strict");
    const page = await client.call({
      method: "GET",
      path: `${bank(where)}/documents?${query}`,
      reply: DOCUMENTS.validate,
    });
    if (!page.items.every((item) => tags.every((tag) => item.tags.includes(tag)))) throw client.malformed();
    return page;
  }

  async function getDocument(entity: EntityKey, id: string): Promise<z.infer<typeof DOCUMENT> | undefined> {
    const found = await client.callUnless([404], {
      method: "GET",
      path: documentPath(entity, id),
      reply: DOCUMENT.validate,
    });
    return found === 404 ? undefined : found;
  }

  function toEntry(entity: EntityKey, id: string, encoded: unknown): ServiceEntry {
    const envelope = decodeEnvelope(encoded);
    return {
      envelope,
      async text() {
        const document = await getDocument(entity, id);
        // Erased and stored again meanwhile, the id may now belong to another domain.
        const current = document && decodeEnvelope(document.document_metadata?.casemem);
        return current?.domain === envelope.domain ? document?.original_text : undefined;
      },
    };
  }

  /** Before every write, since the settings go with the bank and any process may have erased it. */
  async function setVerbatim(entity: EntityKey): Promise<void> {
    const { config } = await client.call({
      method: "PATCH",
      path: `${bank(entity)}/config`,
      body: { updates: { retain_extraction_mode: "chunks", enable_observations: false } },
      reply: CONFIG.validate,
    });
    if (
      config.retain_extraction_mode !== "chunks" ||
      config.enable_observations ||
      config.store_document_text === false
    ) {
      throw new MemoryError(
        "BAD_CONFIG",
        "Hindsight would not keep the text as it is. Allow bank settings and store_document_text on the server.",
      );
    }
    if (config.audit_log_enabled) {
      throw new MemoryError(
        "BAD_CONFIG",
        "Hindsight's audit log is on, and would keep text that no erasure reaches. Turn it off.",
      );
    }
  }

  async function toItems(write: ServiceWrite): Promise<object[]> {
    const id = documentId(write.memoryId);
    const document = write.idGiven ? await getDocument(write, id) : undefined;
    const stored = document && {
      ...decodeEnvelope(document.document_metadata?.casemem),
      text: document.original_text,
    };
    const { change, createdAt } = resolveWrite(stored, write);
    if (change === "unchanged") return [];
    const casemem = encodeEnvelope({ ...write, createdAt, order: stored?.order ?? write.order });
    const timestamp = new Date(createdAt).toISOString();
    return [{ content: write.text, document_id: id, tags: tagsOf(write), metadata: { casemem }, timestamp }];
  }

  async function eraseBank(entity: EntityKey): Promise<number> {
    const { total } = await listPage(entity, 0);
    await client.call({ method: "DELETE", path: bank(entity), reply: SUCCESS.validate });
    return total;
  }

  return {
    capabilities: [
      "erase-domain",
      "erase-case",
      "erase-entity",
      "erase-by-id",
      "complete-erasure",
      "durable",
      "read-your-writes",
      "caller-ids",
      "expiry",
      "semantic-search",
    ],
    findings: [],
    searchCap: RECALL_CAP,
    probe: () => listPage({ tenantId: "", entityId: "" }, 0),

    async write(entity, writes) {
      const items = (await mapConcurrently(writes, toItems)).flat();
      while (items.length > 0) {
        await setVerbatim(entity);
        await client.call({
          method: "POST",
          path: `${bank(entity)}/memories`,
          // An asynchronous write would leave its text in the server's job table.
          body: { items: items.splice(0, ITEMS_PER_WRITE), async: false },
          reply: RETAINED.validate,
        });
      }
      return writes.map(({ memoryId }) => memoryId);
    },

    async list(scope) {
      const documents = await readAllPages(PAGE_SIZE, (index) => listPage(scope, index));
      return documents.map(({ id, document_metadata }) => toEntry(scope, id, document_metadata?.casemem));
    },

    async search(scope, { question, size, accepts }) {
      const { results } = await client.call({
        method: "POST",
        path: `${bank(scope)}/memories/recall`,
        safe: true,
        body: {
          query: question,
          tags: tagsOf(scope),
          tags_match: "all_strict",
          max_tokens: size * MOST_TOKENS_PER_UNIT,
        },
        reply: UNITS.validate,
      });
      // A long text is several units, of which the first is its best.
      const best = new Map<string, ServiceEntry>();
      for (const { document_id: id, metadata, scores } of results) {
        if (!best.has(id)) best.set(id, { ...toEntry(scope, id, metadata?.casemem), score: scores.final });
      }
      return {
        entries: [...best.values()].filter(({ envelope }) => accepts(envelope)),
        complete: results.length < size,
      };
    },

    async erase({ memoryId, ...where }) {
      if (memoryId === undefined && where.domain === undefined) return eraseBank(where);
      const deleted = await deleteUntilEmpty(
        async () => {
          if (memoryId === undefined) return (await listPage(where, 0)).items.map(({ id }) => id);
          return (await getDocument(where, documentId(memoryId))) ? [documentId(memoryId)] : [];
        },
        (id) =>
          client.callUnless([404], {
            method: "DELETE",
            path: documentPath(where, id),
            reply: SUCCESS.validate,
          }),
      );
      return deleted.length;
    },
  };
}
