import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { jsonStore } from "@casemem/memory-json";
import { sealing } from "@casemem/seal";
import { expect, test } from "vitest";
import { ADMIN, note, temporaryFile } from "./support.js";

const SAMPLE_MASTER = Buffer.alloc(32, "a sample").toString("base64");

function copyOf(name) {
  const path = temporaryFile(name);
  copyFileSync(join(import.meta.dirname, "fixtures", name), path);
  return path;
}

// The store was copied before "gone" was erased, and the key store afterwards.
test("the sample of a sealed store opens whole, less the person who was erased", async () => {
  await using store = await jsonStore({
    path: copyOf("sealed-v3.json"),
    principal: ADMIN,
    sealing: sealing({ keys: `sqlite:${copyOf("keys-v1.db")}`, master: SAMPLE_MASTER }),
  });
  const { memories } = await store.scan({ tenantId: "acme", includeEmbeddings: true });
  expect(memories).toMatchObject([
    note("zoë", "I live in Lyon.", { memoryId: "m1", caseId: "c1", attributes: { role: "user" } }),
    note("zoë", "Home: Lyon", { memoryId: "m2", factId: "home", sourceId: "m1", importance: 0.5 }),
  ]);
  expect([...memories[0].embedding.vector]).toEqual([0.5, -2, 3]);
  const asked = { tenantId: "acme", entityIds: ["zoë", "gone"], domain: "chat", factId: "home" };
  expect(await store.query(asked)).toMatchObject([{ memoryId: "m2" }]);
  await expect(
    store.erase({ tenantId: "acme", entityId: "zoë", domain: "chat", caseId: "c1" }),
  ).rejects.toThrow(/Doe v\. Acme/);
});
