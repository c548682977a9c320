import { createStorageStore, MemoryTable } from "@casemem/core";

export const NOW = new Date("2024-03-13T12:00:00Z");
export const scope = { tenantId: "t", entityId: "e", domain: "d" };
export const question = (text, more = {}) => ({
  tenantId: "t",
  entityIds: ["e"],
  domain: "d",
  question: text,
  ...more,
});

export function storeOn(table = new MemoryTable("test", "test:"), options = {}) {
  return createStorageStore(table, {
    principal: { tenantId: "t", crossTenantAdmin: true },
    clock: () => NOW,
    ...options,
  });
}

/** A store that holds `items`: texts, or inputs without their scope. */
export async function storeWith(items, options = {}) {
  const store = storeOn(undefined, options);
  await store.storeAll(
    items.map((item) => ({ ...scope, ...(typeof item === "string" ? { text: item } : item) })),
  );
  return store;
}

export const textsOf = (memories) => memories.map(({ text }) => text);
