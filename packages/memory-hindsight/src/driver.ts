import { type EntityKey, resolveWrite } from "@casemem/core";
import { deleteUntilEmpty, mapConcurrently, readAllPages, waitUntil } from "@casemem/core/internal";
import {
  decodeEnvelope,
  type Envelope,
  ServiceClient,
  type ServiceDriver,
  type ServiceEntry,
  type ServiceSettings,
  type ServiceWrite,
  serviceId,
} from "@casemem/core/service";
import { z } from "zod";
import { INDEX_PER_BANK, prepareBank, TRACES_KEEP_TEXT, tracesText } from "./server.js";
import { fromDocument, toDocument } from "./verbatim.js";

const PAGE_SIZE = 100;
const ITEMS_PER_WRITE = 20;
/** Recall is bounded in tokens. A unit has up to 3,000 characters, and a token is at least a byte. */
const MOST_TOKENS_PER_UNIT = 12_000;
/** How many candidates a recall considers at the default budget. */
const RECALL_CAP = 300;
/** From version 0.10, the answer to a read of an entity that has never been written. */
const NO_BANK = 404;
/** Deleting documents starts graph maintenance, against which deleting their bank can lose a deadlock. */
const MAYBE_DEADLOCK = 500;

const METADATA = z
  .object({ casemem: z.unknown().optional(), casemem_blanked: z.string().optional() })
  .nullish();
const SUCCESS = z.object({ success: z.literal(true) });
const RETAINED = SUCCESS.extend({ async: z.literal(false) });
const DOCUMENT = z.object({ original_text: z.string(), document_metadata: METADATA });
const DOCUMENTS = z.object({
  items: z.array(z.object({ id: z.string(), tags: z.array(z.string()), document_metadata: METADATA })),
  total: z.number(),
});
const UNIT = z.object({
  document_id: z.string(),
  metadata: METADATA,
  scores: z.object({ final: z.number() }),
});
const UNITS = z.object({ results: z.array(UNIT) });
const BANKS = z.object({ banks: z.array(z.unknown()) });

type Unit = z.infer<typeof UNIT>;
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
    const page = await client.callUnless([NO_BANK], {
      method: "GET",
      path: `${bank(where)}/documents?${query}`,
      reply: DOCUMENTS.validate,
    });
    if (page === NO_BANK) return { items: [], total: 0 };
    if (!page.items.every((item) => tags.every((tag) => item.tags.includes(tag)))) throw client.malformed();
    return page;
  }

  async function getDocument(
    entity: EntityKey,
    id: string,
  ): Promise<(Envelope & { text: string }) | undefined> {
    const found = await client.callUnless([404], {
      method: "GET",
      path: documentPath(entity, id),
      reply: DOCUMENT.validate,
    });
    return found === 404 ? undefined : fromDocument(found.original_text, found.document_metadata);
  }

  function toEntry(entity: EntityKey, id: string, encoded: unknown): ServiceEntry {
    const envelope = decodeEnvelope(encoded);
    return {
      envelope,
      async text() {
        const current = await getDocument(entity, id);
        // Erased and stored again meanwhile, the id may now belong to another domain.
        return current?.domain === envelope.domain ? current.text : undefined;
      },
    };
  }

  /** Resolves to nothing if the memory has left the scope since the recall. */
  async function toHit(scope: Where, unit: Unit): Promise<ServiceEntry | undefined> {
    const { document_id: id, metadata, scores } = unit;
    if (metadata?.casemem !== undefined)
      return { ...toEntry(scope, id, metadata.casemem), score: scores.final };
    // A unit that Hindsight reached only by a link from another comes without metadata. Its document has it.
    const document = await getDocument(scope, id);
    if (!document || document.domain !== scope.domain) return undefined;
    const { text, ...envelope } = document;
    return { envelope, text: () => text, score: scores.final };
  }

  async function toItems(write: ServiceWrite): Promise<object[]> {
    const id = documentId(write.memoryId);
    const stored = write.idGiven ? await getDocument(write, id) : undefined;
    const { change, createdAt } = resolveWrite(stored, write);
    if (change === "unchanged") return [];
    const document = toDocument({ ...write, createdAt, order: stored?.order ?? write.order });
    const timestamp = new Date(createdAt).toISOString();
    return [{ ...document, document_id: id, tags: tagsOf(write), timestamp }];
  }

  async function eraseBank(entity: EntityKey): Promise<number> {
    const { total } = await listPage(entity, 0);
    const deletion = { method: "DELETE", path: bank(entity), reply: SUCCESS.validate } as const;
    const problem = `${settings.location} kept answering a DELETE with HTTP ${MAYBE_DEADLOCK}. Check its log, and try again later.`;
    await waitUntil(
      settings.settleMs,
      problem,
      async () => (await client.callUnless([MAYBE_DEADLOCK], deletion)) !== MAYBE_DEADLOCK,
    );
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
    findings: [INDEX_PER_BANK],
    searchCap: RECALL_CAP,
    // Not a read of a bank, whose 404 could as well come from a wrong URL.
    probe: () => client.call({ method: "GET", path: "/v1/default/banks?limit=1", reply: BANKS.validate }),
    examine: async () => ((await tracesText(client)) ? [TRACES_KEEP_TEXT] : []),

    async write(entity, writes) {
      const items = (await mapConcurrently(writes, toItems)).flat();
      while (items.length > 0) {
        await prepareBank(client, bank(entity));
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
      const recalled = await client.callUnless([NO_BANK], {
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
      const results = recalled === NO_BANK ? [] : recalled.results;
      // A long text is several units, of which the first is its best.
      const best = new Map<string, Unit>();
      for (const unit of results) if (!best.has(unit.document_id)) best.set(unit.document_id, unit);
      const hits = await mapConcurrently([...best.values()], (unit) => toHit(scope, unit));
      return {
        entries: hits.filter((hit) => hit !== undefined).filter(({ envelope }) => accepts(envelope)),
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
