// A difference in these snapshots is a change to the public API. docs/compatibility.md says which are allowed.
import { join } from "node:path";
import { openLedger } from "@casemem/admin";
import { VERSION } from "@casemem/core/internal";
import { sqliteStore } from "@casemem/memory-sqlite";
import { temporaryFolder } from "@casemem/test-support/files";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { PERMISSIONS } from "../src/keys/key.js";
import * as mem0Requests from "../src/mem0/requests.js";
import { CALLS, mcpCall } from "./calls.js";
import { keyFor, SECRET, served } from "./support.js";

const MCP = { accept: "application/json, text/event-stream" };
const snapshot = (lines, name) => expect(`${lines.join("\n")}\n`).toMatchFileSnapshot(`fixtures/${name}.txt`);

/** A line for each field of a JSON Schema, so that a diff names the field. Descriptions are free to change. */
function fieldsOf(path, schema) {
  const { properties = {}, required = [], items, oneOf, anyOf = oneOf, ...rest } = schema;
  const { description, $schema, propertyNames, additionalProperties, pattern, ...rules } = rest;
  const own = Object.entries({ ...rules, ...(additionalProperties === false && { closed: true }) })
    .filter(([, value]) => Math.abs(value) !== Number.MAX_SAFE_INTEGER)
    .map(([rule, value]) => (rule === "type" ? value : `${rule}=${JSON.stringify(value)}`));
  return [
    ...(anyOf && own.length === 0 ? [] : [[`${path}:`, ...own].join(" ")]),
    ...(anyOf ?? []).flatMap((choice, i) => fieldsOf(`${path}|${i}`, choice)),
    ...(items ? fieldsOf(`${path}[]`, items) : []),
    ...Object.entries(properties).flatMap(([name, field]) =>
      fieldsOf(`${path}.${name}${required.includes(name) ? "" : "?"}`, field),
    ),
  ];
}

async function jsonOf(response) {
  return JSON.parse((await response.text()).replace(/^event: message\ndata: /, ""));
}

test("the routes, and the permissions that each takes, are as released", async () => {
  const { server } = await served();
  await snapshot(
    server.routes.map(({ method, path, needs }) => `${method} ${path}: ${[needs].flat().join(" or ")}`),
    "routes",
  );
});

test("the OpenAPI document is as released", async () => {
  const { request } = await served();
  const { info, paths, components } = await jsonOf(
    await request("/casemem/v1/openapi.json", { method: "GET" }),
  );
  expect(info).toEqual({ title: "casemem", version: VERSION });
  const contentOf = (path, { content }) =>
    Object.entries(content).flatMap(([type, { schema }]) =>
      fieldsOf(type === "application/json" ? path : `${path} ${type}`, schema),
    );
  const operations = Object.values(paths).flatMap(({ post: { operationId, requestBody, responses } }) => [
    ...contentOf(`${operationId} request`, requestBody),
    ...contentOf(`${operationId} reply`, responses[200]),
  ]);
  const failures = Object.entries(components.responses).flatMap(([status, reply]) =>
    contentOf(status, reply),
  );
  await snapshot([...operations, ...failures], "openapi");
});

test("Mem0's routes take the fields that they were released with", async () => {
  const schemas = Object.entries(mem0Requests).filter(([name]) => /^(?!read).*(Request|Query)$/.test(name));
  await snapshot(
    schemas.flatMap(([name, schema]) =>
      fieldsOf(name, z.toJSONSchema(schema, { io: "input", unrepresentable: "any" })),
    ),
    "mem0-requests",
  );
});

test("MCP's tools are as released", async () => {
  const { request } = await served();
  const { key } = await keyFor({ entityId: "ada", domains: ["chat"] });
  const call = async (...message) =>
    (await jsonOf(await request("/mcp", { key, headers: MCP, body: mcpCall(...message) }))).result;
  const clientInfo = { name: "test", version: "1" };
  const hello = await call("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  expect(hello.serverInfo).toEqual({ name: "casemem", version: VERSION });
  await snapshot(
    (await call("tools/list")).tools.flatMap(({ name, inputSchema, outputSchema, annotations }) => [
      `${name}: ${JSON.stringify(annotations)}`,
      ...fieldsOf(`${name} input`, inputSchema),
      ...fieldsOf(`${name} output`, outputSchema),
    ]),
    "mcp-tools",
  );
});

const RANDOM_ID = /(?<=")([\da-f-]{36}|[\w-]{16}\.[\w-]{6})(?=")/g;
/** Fields that differ from run to run, or that hold scores and wording, which a release may change. */
const FREE =
  /^(latencyMs|location|locks|head|ledgerHead|cursor|score|parts|message|detail|prompt|content|findings|problems|beyondReach|report)$/;

/** What of a reply a client may rely on. */
async function steadyPartOf(response) {
  const type = response.headers.get("content-type");
  if (!/json$|event-stream/.test(type)) {
    const text = await response.text();
    if (type.startsWith("text/html")) return type;
    // Of the metrics: their names and types, and one route's series without the values.
    const lines = type.startsWith("text/plain")
      ? text.match(/^# TYPE.*|^.*"\/healthz".*\}/gm)
      : [text.trim()];
    return [type, ...lines].join("\n");
  }
  const body = await jsonOf(response);
  if (body.openapi) return `OpenAPI ${body.openapi}`;
  return JSON.stringify(body, (name, value) =>
    FREE.test(name) ? `<${Array.isArray(value) ? "array" : typeof value}>` : value,
  ).replace(RANDOM_ID, "<id>");
}

test("every route replies as released", async () => {
  vi.setSystemTime("2025-06-01T00:00:00Z");
  onTestFinished(() => void vi.useRealTimers());
  const ledger = await openLedger({ path: join(temporaryFolder(), "ledger.jsonl"), key: SECRET });
  // Nothing is near a question, so the replies do not depend on how meaning is ranked.
  const embed = async (texts, { purpose }) => texts.map(() => (purpose === "query" ? [0, 1] : [1, 0]));
  const embedder = { id: "model", embed };
  const store = await sqliteStore({ path: join(temporaryFolder(), "store.db"), embedder });
  const { server, request, logs } = await served({ store, ledger });
  const keys = {
    admin: await keyFor({ can: PERMISSIONS, name: "desk" }),
    ada: await keyFor({ entityId: "ada", domains: ["chat"], name: "ada" }),
  };
  const lines = [];
  for (const [address, body, { as = "admin" } = {}] of CALLS) {
    const [method, path] = address.split(" ");
    const response = await request(path, { method, body, key: keys[as]?.key, headers: MCP });
    lines.push(
      `${address} ${JSON.stringify(body) ?? ""}`.trim(),
      `${response.status} ${await steadyPartOf(response)}`,
      "",
    );
  }
  await snapshot(lines, "replies");

  const reached = (route) =>
    logs.some(
      (log) =>
        log.route === route.path &&
        (route.method === "ALL" ? log.status >= 400 : log.method === route.method && log.status === 200),
    );
  expect(
    server.routes.filter((route) => !reached(route)),
    "routes that calls.ts leaves out",
  ).toEqual([]);
});
