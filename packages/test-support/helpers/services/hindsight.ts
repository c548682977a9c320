import { KEY, rank, refuse } from "./fake-server.js";

const BANK = "/v1/default/banks/*";
const DEFAULTS = {
  retain_extraction_mode: "concise",
  enable_observations: true,
  store_document_text: true,
  audit_log_enabled: false,
};

function hasTags(document, tags = [], match = "any") {
  if (tags.length === 0) return true;
  if (document.tags.length === 0) return !match.endsWith("_strict");
  return tags[match.startsWith("all") ? "every" : "some"]((tag) => document.tags.includes(tag));
}

const stripped = (text) => text.replace(/(?![\t\n\r\x80-\x9f])\p{Cc}/gu, "");

/** Version 0.9.1, unless `current`: later ones refuse to read a missing bank, and keep `traces` by default. */
export function fakeHindsight({ current = false, traces = current, ...serverConfig } = {}) {
  const banks = new Map();
  const asyncJobs = [];
  const traced = [];
  const documentsOf = (id) => banks.get(id)?.documents ?? new Map();

  function bank(id) {
    if (!banks.has(id)) banks.set(id, { config: { ...DEFAULTS }, documents: new Map() });
    return banks.get(id);
  }

  function retain({ body }, id) {
    const values = body.items.flatMap(({ metadata }) => Object.values(metadata ?? {}));
    if (values.some((value) => typeof value !== "string")) return refuse(422, body);
    const { config, documents } = bank(id);
    if (body.async) asyncJobs.push(body);
    if (body.items.some(({ content }) => content.trim() === "")) return refuse(422);
    for (const { content: given, document_id, tags = [], metadata } of body.items) {
      const content = stripped(given).replace(/⟦hs-att:[^⟧]*⟧/g, "");
      if (traces) traced.push(content);
      const units =
        config.retain_extraction_mode === "chunks" ? content.match(/.{1,3000}/gsu) : ["a model's fact"];
      documents.delete(document_id);
      documents.set(document_id, {
        id: document_id,
        original_text: content,
        tags,
        document_metadata:
          metadata &&
          Object.fromEntries(Object.entries(metadata).map(([key, text]) => [key, stripped(text)])),
        units,
      });
    }
    return [200, { success: true, async: body.async ?? false }];
  }

  function recall({ body: { query, tags, tags_match, max_tokens = 4096 } }, id) {
    if (!/[\p{L}\p{N}]/u.test(query)) return refuse(422, query);
    if (query.length / 4 > 500) return refuse(400);
    const units = [...documentsOf(id).values()]
      .filter((document) => hasTags(document, tags, tags_match))
      .flatMap(({ id, units, document_metadata }) =>
        units.map((text) => ({ text, document_id: id, metadata: document_metadata })),
      );
    let tokens = 0;
    const results = rank(query, units, ({ text }) => text)
      .slice(0, 300)
      .filter(({ item, score }) => {
        tokens += item.text.length / 4;
        return score > 0 && tokens <= max_tokens;
      })
      .map(({ item, score }) => ({ ...item, scores: { final: score } }));
    return [200, { results }];
  }

  function list({ query }, id) {
    const [limit, offset] = [Number(query.get("limit") ?? 100), Number(query.get("offset"))];
    const all = [...documentsOf(id).values()]
      .filter((document) => hasTags(document, query.getAll("tags"), query.get("tags_match") ?? undefined))
      .reverse();
    const items = all
      .slice(offset, offset + limit)
      .map(({ id, tags, document_metadata }) => ({ id, tags, document_metadata }));
    return [200, { items, total: all.length, limit, offset }];
  }

  const ofBank = (read) => (request, id) => (current && !banks.has(id) ? refuse(404) : read(request, id));

  const routes = {
    "GET /v1/version": () => (current ? [200, { features: { llm_trace: traces } }] : refuse(404)),
    "GET /v1/default/banks": () => [200, { banks: [...banks.keys()].map((bank_id) => ({ bank_id })) }],
    [`PATCH ${BANK}/config`]: ({ body }, id) => [
      200,
      { config: Object.assign(bank(id).config, body.updates, serverConfig) },
    ],
    [`POST ${BANK}/memories`]: retain,
    [`POST ${BANK}/memories/recall`]: ofBank(recall),
    [`GET ${BANK}/documents`]: ofBank(list),
    [`GET ${BANK}/documents/*`]: (_request, id, documentId) => {
      const document = documentsOf(id).get(documentId);
      return document ? [200, { ...document, units: undefined }] : refuse(404);
    },
    [`DELETE ${BANK}/documents/*`]: (_request, id, documentId) =>
      documentsOf(id).delete(documentId) ? [200, { success: true }] : refuse(404),
    [`DELETE ${BANK}`]: (_request, id) => {
      const deleted_count = [...documentsOf(id).values()].reduce(
        (sum, { units }) => sum + 1 + units.length,
        0,
      );
      banks.delete(id);
      return [200, { success: true, deleted_count }];
    },
  };
  return {
    state: { banks, asyncJobs, traced },
    routes,
    admits: (headers) => headers.authorization === `Bearer ${KEY}`,
  };
}
