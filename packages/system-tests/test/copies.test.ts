import { copyStore } from "@casemem/admin";
import { createStorageStore, MemoryTable } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { remoteStore } from "@casemem/memory-remote";
import { createKey, memoryServer, revokeKeys } from "@casemem/server";
import { listen } from "@casemem/server/internal";
import { scope } from "@casemem/test-support/files";
import { expect, it, onTestFinished } from "vitest";
import { ADMIN } from "../src/faults/backends.js";
import { installed, newStore } from "./faults/installed.js";

const embedderOf = (id, vector) => ({ id, embed: async (texts) => texts.map(() => vector) });

it.for(["json", "sqlite", "postgres", "redis"])(
  "a second copy to %s brings the vectors that the source has gained or changed",
  async (name, { skip }) => {
    skip(!installed(name));
    const { store: target } = await newStore(name);
    const table = new MemoryTable("test", "test:");
    const source = createStorageStore(table, { principal: ADMIN });
    await source.storeAll(["tea", "coffee"].map((text) => ({ ...scope, text })));
    expect(await copyStore(source, target)).toMatchObject({ ok: true, copied: 2 });

    for (const [id, vector] of [
      ["first", [1, 0]],
      ["second", [0, 1]],
    ]) {
      const embedding = createStorageStore(table, { principal: ADMIN, embedder: embedderOf(id, vector) });
      expect(await embedding.reembed({ tenantId: "acme" })).toBe(2);
      expect(await copyStore(source, target)).toMatchObject({ ok: true, copied: 2 });
      const { memories } = await target.scan({ tenantId: "acme", includeEmbeddings: true });
      expect(
        memories.map(({ text, embedding }) => [text, embedding.id, Array.from(embedding.vector)]),
      ).toEqual([
        ["tea", id, vector],
        ["coffee", id, vector],
      ]);
    }
  },
);

/** A client of a server that keeps no ledger. */
async function newRemoteStore() {
  const secret = "a key that is only for tests";
  const { url, close } = await listen(memoryServer(inMemoryStore(), { secret }), "127.0.0.1", 0);
  onTestFinished(() => close(0));
  const { key } = await createKey(
    { tenantId: "ops", can: ["admin", "read", "write", "list", "hold"] },
    { secret },
  );
  return { store: await remoteStore({ url, apiKey: key, principal: ADMIN }) };
}

it.for(["json", "sqlite", "postgres", "redis", "remote"])(
  "a copy from %s brings the restriction of a tenant that has no memories",
  async (name, { skip }) => {
    skip(!installed(name));
    const { store: source } = await (name === "remote" ? newRemoteStore() : newStore(name));
    await source.hold({
      tenantId: scope.tenantId,
      entityId: scope.entityId,
      reference: "O-1",
      restrict: true,
    });
    // A revocation is kept under a hold, which is not one of the user's.
    await revokeKeys(source, { tenantId: "globex" });
    const target = createStorageStore(new MemoryTable("test", "test:"), { principal: ADMIN });
    expect(await copyStore(source, target)).toMatchObject({ ok: true, holds: 1 });
    await expect(target.store({ ...scope, text: "tea" })).rejects.toMatchObject({ code: "RESTRICTED" });
  },
);
