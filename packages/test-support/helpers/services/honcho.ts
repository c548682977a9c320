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

/** Deletions wait for the worker, which runs by itself shortly afterwards unless `workerStopped`. */
export function fakeHoncho({ workerStopped = false } = {}) {
  const workspaces = new Map();
  const derived = [];
  let queue = [];
  const sessionsOf = (id) => workspaces.get(id)?.sessions ?? new Map();
  const live = (id) => [...sessionsOf(id).values()].filter(({ is_active }) => is_active);
  const showSession = (session) => ({ ...session, messages: undefined });
  const showWorkspace = (found) => ({ ...found, sessions: undefined });

  function workspace(id, configuration = {}) {
    if (!workspaces.has(id)) workspaces.set(id, { id, metadata: {}, configuration, sessions: new Map() });
    return workspaces.get(id);
  }

  function runWorker() {
    for (const job of queue) job();
    queue = [];
  }

  function later(job) {
    if (queue.push(job) === 1) setTimeout(() => fake.workerStopped || runWorker(), 3);
    return [202, {}];
  }

  const routes = {
    "POST /v3/workspaces": ({ body: { id, configuration } }) =>
      isId(id) ? [workspaces.has(id) ? 200 : 201, showWorkspace(workspace(id, configuration))] : refuse(422),
    [`PUT ${WORKSPACE}`]: ({ body }, id) => [200, showWorkspace(Object.assign(workspace(id), body))],
    [`DELETE ${WORKSPACE}`]: (_request, id) => {
      if (!workspaces.has(id)) return refuse(404);
      return live(id).length > 0 ? refuse(409) : later(() => workspaces.delete(id));
    },
    [`POST ${WORKSPACE}/sessions`]: ({ body: { id, metadata = {} } }, owner) => {
      if (!isId(id)) return refuse(422);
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
      return later(() => sessionsOf(owner).delete(id));
    },
    [`POST ${WORKSPACE}/sessions/*/messages`]: ({ body }, owner, session_id) => {
      const session = sessionsOf(owner).get(session_id);
      if (!session?.is_active) return refuse(404);
      if (body.messages.some(({ content }) => [...content].length > 25_000)) return refuse(422, body);
      const added = body.messages.map(({ content, peer_id, metadata }) => ({
        content,
        peer_id,
        metadata,
        session_id,
      }));
      session.messages.push(...added);
      if (workspace(owner).configuration.reasoning?.enabled !== false) derived.push(...added);
      return [201, added];
    },
    [`POST ${WORKSPACE}/sessions/*/messages/list`]: ({ query }, owner, id) =>
      paged(query, sessionsOf(owner).get(id)?.messages ?? []),
    [`PUT ${WORKSPACE}/sessions/*/messages/*`]: () => refuse(501),
    [`POST ${WORKSPACE}/search`]: ({ body: { query, filters, limit = 10 } }, id) => {
      if (limit > 100) return refuse(422);
      const messages = [...sessionsOf(id).values()]
        .flatMap(({ messages }) => messages)
        .filter((row) => matches(row, filters));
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
