import { inMemoryStore } from "@casemem/memory-inmem";

export const SCOPE = { tenantId: "acme", userId: "alice", threadId: "t1" };
export const FACT = "The project codename is Orchid.";
export const QUESTION = "What is the project codename?";

export const adminStore = (options = {}) =>
  inMemoryStore({ principal: { tenantId: "acme", crossTenantAdmin: true }, ...options });

export async function stored(store, domain = "chat", tenantId = "acme") {
  return (await store.scan({ tenantId, domain, limit: 1000 })).memories;
}

export const texts = async (...args) => (await stored(...args)).map(({ text }) => text);
