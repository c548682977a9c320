import { randomUUID } from "node:crypto";
import { KEY, rank, refuse } from "./fake-server.js";

const SCOPE_IDS = ["user_id", "agent_id", "run_id"];
const UUID = /^[\da-f-]{36}$/i;
/** About the 8,192 tokens that the default embedder takes. */
const MOST_CHARACTERS = 32_768;
const EMBEDDER_REFUSED = [502, { detail: "refused", code: "provider_bad_request", request_id: "0" }];

export function fakeMem0(nextId = randomUUID) {
  const rows = new Map();
  const history = [];

  /** An empty id is no filter, and "*" matches all. */
  function scoped(given, statusForSpaces, work) {
    const filters = SCOPE_IDS.filter((key) => given[key]).map((key) => [key, given[key].trim()]);
    if (filters.length === 0) return refuse(400);
    if (filters.some(([, id]) => /\s/.test(id))) return refuse(statusForSpaces);
    const matching = () =>
      [...rows.values()].filter((row) => filters.every(([key, id]) => id === "*" || row[key] === id));
    return [200, work(matching, Object.fromEntries(filters))];
  }

  function remove({ id, memory }) {
    rows.delete(id);
    history.push({ memory_id: id, event: "DELETE", old_memory: memory });
    return {};
  }

  const embedding = (text, answer) => (text.length > MOST_CHARACTERS ? EMBEDDER_REFUSED : answer());

  const routes = {
    "POST /memories": ({ body }) =>
      embedding(body.messages[0].content, () =>
        scoped(body, 400, (_matching, ids) => ({
          results: body.messages
            .filter(({ role }) => role !== "system")
            .map(({ content }) => {
              const [id, memory] = [nextId(), body.infer === false ? content : "a model's summary"];
              rows.set(id, { id, memory, metadata: body.metadata, ...ids });
              history.push({ memory_id: id, event: "ADD", new_memory: memory });
              return { id, memory, event: "ADD" };
            }),
        })),
      ),
    "POST /search": ({ body: { query, filters, top_k = 20, threshold = 0.1 } }) =>
      query.trim() === ""
        ? refuse(400)
        : embedding(query, () =>
            scoped(filters, 400, (matching) => ({
              results: rank(query, matching(), (row) => row.memory)
                .filter(({ score }) => score >= threshold)
                .slice(0, top_k)
                .map(({ item, score }) => ({ ...item, score })),
            })),
          ),
    "GET /memories": ({ query }) => {
      const limit = Number(query.get("top_k") ?? 20);
      if (limit > 1000) return refuse(422);
      return scoped(Object.fromEntries(query), 502, (matching) => ({ results: matching().slice(0, limit) }));
    },
    "DELETE /memories": ({ query }) =>
      scoped(Object.fromEntries(query), 502, (matching) => Object.assign({}, ...matching().map(remove))),
    "GET /memories/*": (_request, id) =>
      UUID.test(id) ? [200, rows.get(id.toLowerCase()) ?? null] : refuse(502),
    "GET /memories/*/history": (_request, id) => [200, history.filter(({ memory_id }) => memory_id === id)],
    "DELETE /memories/*": (_request, id) => {
      if (!UUID.test(id)) return refuse(502);
      return rows.has(id) ? [200, remove(rows.get(id))] : refuse(404);
    },
  };
  return { state: { rows, history }, routes, admits: (headers) => headers["x-api-key"] === KEY };
}
