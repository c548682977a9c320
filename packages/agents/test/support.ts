import { agentMemory } from "@casemem/agents";
import { createStorageStore, MemoryTable } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";

export const SCOPE = { tenantId: "acme", userId: "alice", threadId: "t1" };
export const FACT = "The project codename is Orchid.";
export const QUESTION = "What is the project codename?";

export const adminStore = (options = {}) =>
  inMemoryStore({ principal: { tenantId: "acme", crossTenantAdmin: true }, ...options });

/** Two stores that share their data and nothing else, as two processes would. */
export function replicas(options = {}) {
  const table = new MemoryTable("table", "table:", { id: crypto.randomUUID() });
  const open = (more) =>
    createStorageStore(table, { principal: { tenantId: "acme", crossTenantAdmin: true }, ...more });
  const dump = () => JSON.stringify([table.dump(), table.dumpSafeguards()]);
  return { store: open(options), other: open(), table, dump };
}

export async function stored(store, domain = "chat", tenantId = "acme") {
  return (await store.scan({ tenantId, domain, limit: 1000 })).memories;
}

export const texts = async (...args) => (await stored(...args)).map(({ text }) => text);

/** A store whose clock moves a minute with each turn that `tell` saves, and can be set with `at`. */
export function timeline(options = {}) {
  let now = Date.parse("2026-06-01T12:00:00Z");
  const store = adminStore({ clock: () => new Date(now) });
  const memory = agentMemory(store, options);
  return {
    store,
    memory,
    at(time) {
      now = Date.parse(time);
    },
    tell(threadId, user, assistant = "Noted.") {
      now += 60_000;
      return memory.save({ ...SCOPE, threadId }, { user, assistant });
    },
  };
}

/** The items of a prompt, without its header. */
export const linesOf = (prompt) => prompt.split("\n").filter((line) => line.startsWith("- "));
