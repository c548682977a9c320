import { isDeepStrictEqual } from "node:util";
import { KEY, rank, refuse } from "./fake-server.js";

const WORKSPACE = "/v3/workspaces/*";
const isId = (id) => /^[\w-]{1,512}$/.test(id);

function matches(row, { metadata = {}, peer_id, session_id } = {}) {
  return (
    Object.entries(metadata).every(([key, value]) => value === "*" || row.metadata[key] === value) &&
    (peer_id ?? row.peer_id) === row.peer_id &&
    (session_id?.in.includes(row.session_id) ?? true)
  );
}

function paged(query, all) {
  const [page, size] = [Number(query.get("page") ?? 1), Number(query.get("size") ?? 50)];
  if (size > 100) return refuse(422);
  const items = (query.get("reverse") ? all.toReversed() : all).slice((page - 1) * size, page * size);
  return [200, { items, total: all.length, page, size, pages: Math.ceil(all.length / size) }];
}

/**
 * Deletions wait for the worker, which runs while a client polls unless `workerStopped`. The API caches
 * workspaces, and unless that cache is in Redis (`cacheShared`), the worker cannot clear it.
 * With `embedsLate`, the first search after a write finds the new message only if it holds the very query.
 */
export function fakeHoncho({ workerStopped = false, cacheShared = false, embedsLate = false } = {}) {
  const workspaces = new Map();
  const cache = new Map();
  const derived = [];
  const unembedded = new Set();
  let queue = [];
  let created = 0;
  const sessionsOf = (id) => workspaces.get(id)?.sessions ?? new Map();
  const live = (id) => [...sessionsOf(id).values()].filter(({ is_active }) => is_active);
  const showSession = (session) => ({ ...session, messages: undefined });
  const showWorkspace = (found) => ({ ...found, sessions: undefined });

  /** Gets or creates, through the cache. */
  function workspace(id, configuration = {}) {
    if (cache.has(id)) return cache.get(id);
    if (!workspaces.has(id)) {
      const created_at = new Date(created++).toISOString();
      workspaces.set(id, { id, created_at, metadata: {}, configuration, sessions: new Map() });
    }
    return cache.set(id, workspaces.get(id)).get(id);
  }

  const isStale = (id) => cache.has(id) && !workspaces.has(id);

  function deleteWorkspace(id) {
    workspaces.delete(id);
    queue = queue.filter(({ owner }) => owner !== id);
    if (cacheShared) cache.delete(id);
  }

  function runWorker(jobs = Number.POSITIVE_INFINITY) {
    for (let done = 0; done < jobs && queue.length > 0; done++) queue.shift().run();
  }

  function later(owner, run) {
    queue.push({ owner, run });
    return [202, {}];
  }

  /** A read that a client polls. The worker runs after it, so the first always finds the deletion unfinished. */
  const polled =
    (read) =>
    (...args) => {
      const answer = read(...args);
      if (!fake.workerStopped) runWorker();
      return answer;
    };

  const routes = {
    "POST /v3/workspaces": ({ body: { id, configuration } }) =>
      isId(id) ? [workspaces.has(id) ? 200 : 201, showWorkspace(workspace(id, configuration))] : refuse(422),
    "POST /v3/workspaces/list": polled(({ query, body }) =>
      paged(query, [...workspaces.values()].filter(({ id }) => id === body.filters.id).map(showWorkspace)),
    ),
    [`PUT ${WORKSPACE}`]: ({ body }, id) => {
      const found = workspace(id);
      const updated = { ...found, ...body };
      if (isDeepStrictEqual(updated, found)) return [200, showWorkspace(found)];
      if (isStale(id)) return refuse(500);
      workspaces.set(id, updated);
      cache.delete(id);
      return [200, showWorkspace(updated)];
    },
    [`DELETE ${WORKSPACE}`]: (_request, id) => {
      if (isStale(id)) return refuse(500);
      if (!workspaces.has(id)) return refuse(404);
      cache.set(id, workspaces.get(id));
      return live(id).length > 0 ? refuse(409) : later(id, () => deleteWorkspace(id));
    },
    [`POST ${WORKSPACE}/peers/*/sessions`]: ({ query, body }, id) =>
      paged(
        query,
        [...sessionsOf(id).values()]
          .filter(({ is_active }) => is_active === body.filters.is_active)
          .map(showSession),
      ),
    [`POST ${WORKSPACE}/sessions`]: ({ body: { id, metadata = {} } }, owner) => {
      if (!isId(id)) return refuse(422);
      if (isStale(owner)) return refuse(409);
      const { sessions } = workspace(owner);
      if (sessions.has(id))
        return sessions.get(id).is_active ? [200, showSession(sessions.get(id))] : refuse(404);
      sessions.set(id, { id, is_active: true, metadata, messages: [] });
      return [201, showSession(sessions.get(id))];
    },
    [`POST ${WORKSPACE}/sessions/list`]: ({ query, body }, id) =>
      paged(
        query,
        live(id)
          .filter((session) => matches(session, body.filters))
          .map(showSession),
      ),
    [`DELETE ${WORKSPACE}/sessions/*`]: (_request, owner, id) => {
      const session = sessionsOf(owner).get(id);
      if (!session?.is_active) return refuse(404);
      session.is_active = false;
      return later(owner, () => sessionsOf(owner).delete(id));
    },
    [`POST ${WORKSPACE}/sessions/*/messages`]: ({ body }, owner, session_id) => {
      const session = sessionsOf(owner).get(session_id);
      if (!session?.is_active) return refuse(404);
      const isRefused = ({ content }) => [...content].length > 25_000 || content.includes("<|endoftext|>");
      if (body.messages.some(isRefused)) return refuse(422, body);
      const added = body.messages.map(({ content, peer_id, metadata }) => ({
        content,
        peer_id,
        metadata,
        session_id,
      }));
      session.messages.push(...added);
      if (embedsLate) for (const message of added) unembedded.add(message);
      if (workspace(owner).configuration.reasoning?.enabled !== false) derived.push(...added);
      return [201, added];
    },
    [`POST ${WORKSPACE}/sessions/*/messages/list`]: polled(({ query }, owner, id) =>
      paged(query, sessionsOf(owner).get(id)?.messages ?? []),
    ),
    [`PUT ${WORKSPACE}/sessions/*/messages/*`]: () => refuse(501),
    [`POST ${WORKSPACE}/search`]: ({ body: { query, filters, limit = 10 } }, id) => {
      if (limit > 100) return refuse(422);
      const messages = [...sessionsOf(id).values()]
        .flatMap(({ messages }) => messages)
        .filter((row) => matches(row, filters))
        .filter((row) => !unembedded.has(row) || row.content.includes(query));
      unembedded.clear();
      return [
        200,
        rank(query, messages, ({ content }) => content)
          .slice(0, limit)
          .map(({ item }) => item),
      ];
    },
  };
  const admits = (headers) => headers.authorization === `Bearer ${KEY}`;
  const fake = { state: { workspaces, derived }, routes, admits, workerStopped, runWorker };
  return fake;
}
