import { readFileSync } from "node:fs";
import { sqliteStore } from "@casemem/memory-sqlite";
import Database from "better-sqlite3";
import { expect, it, onTestFinished } from "vitest";
import { temporaryPath } from "./support.js";

const SCOPE = { tenantId: "acme", entityId: "ada", domain: "chat" };
const notes = (count, entityId) =>
  Array.from({ length: count }, (_, i) => ({
    ...SCOPE,
    entityId,
    memoryId: `m${i}`,
    text: `${entityId}${i}`,
  }));

it.for([
  ["an erasure of one", 1, (store) => store.eraseById("m0", "bob", "acme")],
  ["a replacement", 1, (store) => store.store({ ...SCOPE, entityId: "bob", memoryId: "m0", text: "other" })],
  ["an erasure of many", 60, (store) => store.eraseEntity("bob", "acme")],
])(
  "keeps no term in the index's own tables after %s, nor in the file after a scrub",
  async ([, count, change]) => {
    const path = temporaryPath();
    const store = await sqliteStore({ path, principal: { tenantId: "acme", crossTenantAdmin: true } });
    const database = new Database(path);
    onTestFinished(() => Promise.all([store.close(), database.close()]));
    await store.storeAll([...notes(100, "ada"), ...notes(count, "bob")]);
    // The index leaves out what a term starts with if its neighbour does too.
    const endings = database
      .prepare("SELECT substr(terms, -4) FROM casemem_memories WHERE text LIKE 'bob%'")
      .pluck()
      .all();
    const heldIn = (bytes) => endings.filter((ending) => bytes.includes(ending)).length;
    const blocks = () =>
      Buffer.concat(database.prepare("SELECT block FROM casemem_terms_data").pluck().all());
    expect(heldIn(blocks())).toBeGreaterThan(count * 0.8);

    await change(store);
    expect(heldIn(blocks())).toBe(0);
    const secureDelete = database.prepare("SELECT v FROM casemem_terms_config WHERE k = 'secure-delete'");
    expect(secureDelete.pluck().get()).toBe(1);
    await store.scrub();
    expect(heldIn(readFileSync(path))).toBe(0);
    const engine = await sqliteStore({
      database,
      principal: { tenantId: "acme" },
      indexCache: { maxBytes: 1 },
    });
    expect(
      await engine.query({ tenantId: "acme", entityIds: ["ada"], domain: "chat", question: "ada7" }),
    ).toHaveLength(1);
  },
);
