import { randomUUID } from "node:crypto";
import { rank, refuse } from "./fake-server.js";

const isGroupId = (id) => /^[\w-]+$/.test(id);
const DONE = [200, { success: true }];

/** Stands in for the model: one fact, in the message's own words. */
const quoteAsFact = ({ content, timestamp }) => [{ uuid: randomUUID(), fact: content, valid_at: timestamp }];

/**
 * Messages wait for the worker, which runs by itself shortly afterwards unless `workerStopped`. It uses the
 * driver that their request has closed, which version 6 of the `neo4j` package does not allow.
 */
export function fakeGraphiti({
  workerStopped = false,
  neo4jDriver = 5,
  nextId = randomUUID,
  extract = quoteAsFact,
} = {}) {
  const state = { queue: [], episodes: [], facts: [], workerDead: false };

  function runWorker() {
    while (state.queue.length > 0 && !state.workerDead) {
      const { group_id, ...message } = state.queue.shift();
      state.workerDead = neo4jDriver >= 6 || !isGroupId(group_id) || message.uuid !== undefined;
      if (state.workerDead) return;
      const { name, source_description, role, role_type, timestamp } = message;
      const uuid = nextId();
      const content = `${role ?? ""}(${role_type}): ${message.content}`;
      state.episodes.push({ uuid, name, group_id, source_description, content, valid_at: timestamp });
      for (const fact of extract(message)) {
        state.facts.push({ group_id, invalid_at: null, expired_at: null, episodes: [uuid], ...fact });
      }
    }
  }

  const routes = {
    "GET /healthcheck": () => [200, { status: "healthy" }],
    "POST /messages": ({ body: { group_id, messages } }) => {
      const isValid = (message) =>
        "role" in message && ["user", "assistant", "system"].includes(message.role_type);
      if (!messages.every(isValid)) return refuse(422, messages);
      state.queue.push(...messages.map((message) => ({ ...message, group_id })));
      setTimeout(() => fake.workerStopped || runWorker(), 3);
      return [202, { success: true }];
    },
    "POST /search": ({ body: { group_ids = [], query, max_facts = 10 } }) => {
      if (!group_ids.every(isGroupId)) return [500, "Internal Server Error"];
      const scoped = state.facts.filter(
        ({ group_id }) => group_ids.length === 0 || group_ids.includes(group_id),
      );
      const hits = rank(query, scoped, ({ fact }) => fact).filter(({ score }) => score > 0);
      return [200, { facts: hits.slice(0, max_facts).map(({ item }) => ({ ...item, group_id: undefined })) }];
    },
    "GET /episodes/*": ({ query }, group) => {
      if (!query.has("last_n")) return refuse(422);
      const past = state.episodes.filter(
        ({ group_id, valid_at }) => group_id === group && new Date(valid_at) <= new Date(),
      );
      return [
        200,
        past.sort((a, b) => new Date(a.valid_at) - new Date(b.valid_at)).slice(-query.get("last_n")),
      ];
    },
    "DELETE /episode/*": (_request, id) => {
      if (!state.episodes.some(({ uuid }) => uuid === id)) return refuse(404);
      state.episodes = state.episodes.filter(({ uuid }) => uuid !== id);
      return DONE;
    },
    "DELETE /group/*": (_request, group) => {
      for (const kind of ["episodes", "facts"])
        state[kind] = state[kind].filter(({ group_id }) => group_id !== group);
      return DONE;
    },
  };
  const fake = { state, routes, admits: () => true, workerStopped, runWorker };
  return fake;
}
