import { openLedger } from "@casemem/admin";
import { accessId } from "@casemem/server";
import { temporaryPath } from "@casemem/test-support/sqlite";
import { expect, test } from "vitest";
import { mcpCall } from "./calls.js";
import { keyFor, memory, SECRET, served } from "./support.js";

const ADA = { tenantId: "acme", entityId: "private-ada" };
const idOf = (entityId) => accessId({ ...ADA, entityId }, { secret: SECRET });
const question = "private kettle";
const tool = (name, given) => mcpCall("tools/call", { name, arguments: given });

async function logged(path, body, grant = {}) {
  const events = [];
  const ledger = await openLedger({ path: temporaryPath(), key: SECRET });
  const { request, seed } = await served({ ledger, onAccess: (event) => events.push(event) });
  await seed(memory("private kettle", ADA), memory("private toaster", { entityId: "private-bob" }));
  const { id, key } = await keyFor({ name: "helpdesk", ...grant });
  const headers = { accept: "application/json, text/event-stream" };
  await (await request(path.startsWith("/") ? path : `/casemem/v1/${path}`, { key, body, headers })).text();
  expect(JSON.stringify(events)).not.toContain("private");
  return { events, id };
}

const OWN = { entityId: ADA.entityId, domains: ["chat"], name: "private-ada" };

test.each([
  ["search", { tenantId: "acme", entityIds: "all", domains: "all", question: "kettle" }, "search"],
  ["exportMemories", ADA, "scan"],
  ["summarizeEntity", ADA, "scan"],
  ["explainRecall", { ...ADA, domain: "chat", question }, "query"],
  ["eraseWithReceipt", { erasure: { kind: "eraseEntity", ...ADA } }, "eraseEntity"],
  ["/search", { user_id: ADA.entityId, query: question }, "search"],
  ["/memories", { user_id: ADA.entityId, messages: [{ role: "user", content: question }] }, "storeAll"],
  ["/mcp", tool("recall", { query: question }), "query", OWN],
  ["/mcp", tool("remember", { text: "private tea" }), "store", { ...OWN, can: ["write"] }],
])("%s names the one entity that it reached, by its hash: %#", async (path, body, method, grant) => {
  const { events, id } = await logged(path, body, grant);
  const entityIds = [idOf(ADA.entityId)];
  const actorId = grant ? id : "helpdesk";
  expect(events).toContainEqual(
    expect.objectContaining({ method, tenantId: "acme", keyId: id, actorId, entityIds }),
  );
  expect([...new Set(events.flatMap((event) => event.entityIds))]).toEqual(entityIds);
});

test("a call beyond its key is logged as refused, and a job that gives only counts names nobody", async () => {
  const { events } = await logged("scan", { ...ADA, entityId: "private-bob" }, OWN);
  expect(events).toMatchObject([{ method: "scan", code: "PERMISSION_DENIED", entityIds: [] }]);
  expect((await logged("proveErasure", ADA)).events).toEqual([]);
});

test("one id has another hash in another tenant, and under another secret", () => {
  const others = [
    accessId({ ...ADA, tenantId: "globex" }, { secret: SECRET }),
    accessId(ADA, { secret: "the secret of another server" }),
  ];
  expect(others).not.toContain(idOf(ADA.entityId));
});
