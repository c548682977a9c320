// A call of every route, in order, on one store: `[address, body, { as }]`, where `as` names a key. Never change one.
const tenant = { tenantId: "acme" };
const ada = { ...tenant, entityId: "ada" };
const chat = { ...ada, domain: "chat" };
const selection = { ...tenant, entityIds: "all", domains: "all" };
const wipe = { kind: "eraseEntity", ...ada };
const past = "2025-01-01T00:00:00Z";

export const mcpCall = (method, params = {}) => ({ jsonrpc: "2.0", id: 1, method, params });
const tool = (name, given) => ["POST /mcp", mcpCall("tools/call", { name, arguments: given }), { as: "ada" }];
const native = (name, body = {}, options = {}) => [`POST /casemem/v1/${name}`, body, options];
const note = (entityId, memoryId, text, more = {}) => ({ ...chat, entityId, memoryId, text, ...more });

const READING = [
  native(
    "store",
    note("ada", "said", "Send the kettle to Lyon", {
      caseId: "c1",
      importance: 0.5,
      attributes: { role: "user" },
    }),
  ),
  native("storeAll", {
    inputs: [
      note("ada", "lyon", "Lives in Lyon", { factId: "city", sourceId: "said", createdAt: past }),
      note("ada", "porto", "Moved to Porto", { factId: "city" }),
      note("ada", "old", "A voucher", { createdAt: past, expiresAt: "2025-02-01T00:00:00Z" }),
      note("bob", "gossip", "Quill has a kettle"),
    ],
  }),
  native("update", { ref: { ...ada, memoryId: "said" }, patch: { importance: 0.75 } }),
  native("get", { ...ada, memoryId: "porto" }),
  native("get", { ...ada, memoryId: "absent" }),
  native("query", { ...tenant, entityIds: ["ada"], domain: "chat", factId: "city", includeSuperseded: true }),
  native("search", { ...selection, question: "kettle", where: { role: "user" }, explain: true }),
  native("count", selection),
  native("scan", { ...ada, limit: 1, includeEmbeddings: true }),
  native("listEntities", tenant),
  native("listTenants"),
  native("summarizeEntity", ada),
  native("previewErasure", { kind: "eraseFact", ...chat, factId: "city" }),
  native("explainRecall", { ...chat, question: "kettle", memoryId: "old", topK: 1 }),
  native("exportMemories", { ...tenant, entityId: "bob" }),
  native("exportMemories", { ...tenant, entityId: "bob", format: "csv" }),
  native("takeTickets", { ...tenant, places: [{ entityId: "ada", domain: "chat" }] }),
  native("reembed", tenant),
];

const MCP = [
  tool("remember", { text: "Moved to Graz", replaces: "porto" }),
  tool("recall", { query: "Graz", limit: 1 }),
  tool("forget", { id: "porto" }),
  ["GET /mcp", undefined, { as: "ada" }],
];

const ERASING = [
  native("listTenants", {}, { as: "ada" }),
  native("hold", { ...chat, caseId: "c1", holdId: "h1", reference: "Matter 12" }),
  native("listHolds", tenant),
  native("eraseEntity", ada),
  native("releaseHold", { ...ada, holdId: "h1" }),
  native("findMentions", { ...tenant, terms: ["Quill"], except: "ada" }),
  native("redactMentions", { ...tenant, terms: ["Quill"], except: "ada", reference: "DSR-1" }),
  native("rectifyMemory", { ...ada, memoryId: "said", text: "Send the kettle to Lille", reference: "DSR-1" }),
  native("purge", { ...tenant, expired: true }),
  native("storeAll", { inputs: ["m1", "m2", "m3"].map((memoryId) => note("ada", memoryId, "A note")) }),
  native("eraseById", { ...ada, memoryId: "m1" }),
  native("eraseFact", { ...chat, factId: "m2" }),
  native("erase", { ...chat, caseId: "c1" }),
  native("checkErasure", wipe),
  native("countErasure", wipe),
  native("eraseWithReceipt", { erasure: wipe, reference: "DSR-1" }),
  native("eraseEntity", ada),
  native("proveErasure", ada),
  native("verifyLedger", tenant),
  native("eraseEntityAcrossTenants", { entityId: "bob", tenantIds: ["acme", "globex"] }),
  native("eraseTenant", tenant),
];

/** Mem0's clients keep these ids, so how one is made is part of the API. */
const [TEA, JAM, FIG] = ["WyJ6b2UiLCJ0ZWEiXQ", "WyJ6b2UiLCJqYW0iXQ", "WyJ6b2UiLCJmaWciXQ"];
const zoe = { user_id: "zoe" };
const seed = native("storeAll", {
  inputs: ["tea", "jam", "fig"].map((id) => note("zoe", id, `Likes ${id}`)),
});
const adding = {
  ...zoe,
  run_id: "r1",
  agent_id: "bot",
  metadata: { channel: "web" },
  expiration_date: "2999-01-01",
  messages: [{ role: "user", content: "I keep bees" }],
};

const MEM0_HOSTED = [
  seed,
  ["GET /v1/ping/"],
  ["POST /v3/memories/add/", adding],
  ["POST /v3/memories/search/", { query: "bees", filters: zoe, top_k: 1 }],
  ["POST /v3/memories/?page=2&page_size=1", { filters: zoe }],
  [`PUT /v1/memories/${TEA}/`, { text: "Likes green tea" }],
  [`GET /v1/memories/${TEA}/`],
  [`GET /v1/memories/${TEA}/history/`],
  ["PUT /v1/batch/", { memories: [{ memory_id: JAM, text: "Likes plum jam" }] }],
  ["GET /v1/entities/"],
  [`DELETE /v1/memories/${TEA}/`],
  [`GET /v1/memories/${TEA}/`],
  ["DELETE /v1/batch/", { memories: [{ memory_id: FIG }] }],
  ["DELETE /v1/memories/?user_id=zoe&run_id=r1"],
  ["DELETE /v1/entities/user/zoe/"],
  seed,
  ["DELETE /v2/entities/user/zoe/"],
  ...["/v1", "/v2", "/v3", "/api/v1"].map((start) => [`GET ${start}/webhooks/`]),
];

const MEM0_SELF_HOSTED = [
  seed,
  ["POST /memories", adding],
  ["POST /search", { query: "bees", ...zoe, top_k: 1 }],
  ["GET /memories?user_id=zoe&top_k=1"],
  [`PUT /memories/${TEA}`, { text: "Likes green tea" }],
  [`GET /memories/${TEA}`],
  [`GET /memories/${TEA}/history`],
  [`DELETE /memories/${TEA}`],
  ["DELETE /memories?user_id=zoe"],
];

const MEM0_OLDER = [
  ["POST /v1/memories/", { ...adding, org_id: "casemem", project_id: "casemem" }],
  ["POST /v1/memories/search/", { query: "bees", ...zoe, limit: 1 }],
  ["POST /v2/memories/search/", { query: "bees", filters: zoe, output_format: "v1.1" }],
  ["GET /v1/memories/?user_id=zoe"],
  ["POST /v2/memories/?page=1&page_size=1", { filters: zoe }],
];

const turn = { ...tenant, userId: "eve", threadId: "t1" };
const TURNS = [
  native("save", {
    ...turn,
    user: "I keep bees",
    assistant: "How many?",
    tools: [{ name: "tally", output: "4" }],
  }),
  native("recall", { ...turn, message: "bees" }),
];

const REFUSALS = [
  native("get", {}),
  native("listTenants", {}, { as: "nobody" }),
  native("listTenants", {}, { as: "ada" }),
  native("nothing"),
  ["POST /search", {}, { as: "nobody" }],
];

const OPERATING = [
  ...["principal", "describe", "scrub", "diagnose", "checkHealth", "listHeldTenants"].map((name) =>
    native(name),
  ),
  ...["/", "/healthz", "/readyz", "/casemem/v1/openapi.json"].map((path) => [
    `GET ${path}`,
    undefined,
    { as: "nobody" },
  ]),
  ["GET /metrics"],
];

export const CALLS = [
  READING,
  MCP,
  ERASING,
  MEM0_HOSTED,
  MEM0_SELF_HOSTED,
  REFUSALS,
  OPERATING,
  MEM0_OLDER,
  TURNS,
].flat();
