import { setImmediate as nextRound, setTimeout as sleep } from "node:timers/promises";
import { decorateStore } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { revokeKey } from "@casemem/server";
import { listen } from "@casemem/server/internal";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { BodyParser } from "../src/http/json.js";
import { mcpCall } from "./calls.js";
import { keyFor, memory, served } from "./support.js";

const STORE_ALL = "/casemem/v1/storeAll";
const ADA = { tenantId: "acme", entityId: "ada" };
const SELECTION = { tenantId: "acme", entityIds: ["ada"], domains: ["chat"] };
const repeated = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** A body whose sender gives it piece by piece. */
function trickle() {
  const { readable: body, writable } = new TransformStream();
  const writer = writable.getWriter();
  return { body, write: (text) => writer.write(Buffer.from(text)), close: () => writer.close() };
}

function inPieces(text, size) {
  const [parser, bytes] = [new BodyParser(), Buffer.from(text)];
  for (let from = 0; from < bytes.length; from += size) parser.write(bytes.subarray(from, from + size));
  return parser.end();
}

test("a body that is parsed in parts is what JSON.parse makes of it, wherever it is cut", () => {
  const awkward = fc.constantFrom("\\", '"', "[{", "}]", "\ufeff", "\ud800", "é😀", "__proto__");
  const json = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      fc.oneof(awkward, fc.integer(), fc.constant(null)),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(awkward, tie("value"), { maxKeys: 3 }),
    ),
  })).value;
  fc.assert(
    fc.property(json, fc.integer({ min: 1, max: 20 }), (value, size) => {
      expect(JSON.stringify(inPieces(JSON.stringify(value), size))).toBe(JSON.stringify(value));
    }),
    { numRuns: 500, seed: 1 },
  );
  for (const broken of ['{"a":[{]}', '{"a":[{}', '{"a":[1{}]}', '{"a":[{"b":1,}]}', "}{"])
    expect(() => inPieces(broken, 3), broken).toThrow("must be JSON");
});

test.each([
  [STORE_ALL, '{"inputs":[', "{},", "100,000 JSON values"],
  [STORE_ALL, '{"inputs":[', `{"a":[${"[],".repeat(9_000)}0]},`, "1,000,000 JSON values"],
  ["/memories", '{"metadata":{"a":[', "{},", "100,000 JSON values"],
  ["/mcp", "", "[", "100,000 JSON values"],
])(
  "%s refuses an endless body of small values, having read little of it: %#",
  async (path, start, item, limit) => {
    const { request } = await served();
    const chunk = Buffer.from(item.repeat(60_000 / item.length));
    let sent = 0;
    const body = new ReadableStream({
      start: (stream) => stream.enqueue(Buffer.from(start)),
      pull(stream) {
        sent += chunk.length;
        stream.enqueue(chunk);
      },
    });
    const response = await request(path, { ...(await keyFor({ entityId: "ada", domains: ["chat"] })), body });
    expect([response.status, await response.text()]).toEqual([413, expect.stringContaining(limit)]);
    expect(sent).toBeLessThan(4e6);
  },
);

test("a client that is still sending gets the refusal", async () => {
  const { url, close } = await listen((await served()).server, "127.0.0.1", 0);
  onTestFinished(() => close(0));
  const headers = { "x-api-key": (await keyFor()).key };
  const body = `{"inputs":[${"{},".repeat(1e7)}{}]}`;
  expect((await fetch(url + STORE_ALL, { method: "POST", headers, body })).status).toBe(413);
});

test("a tenant's large bodies are read one after another, while small ones and another tenant's go on", async () => {
  const { request, texts, store } = await served();
  const [first, second, revoked, other] = await Promise.all(
    [{}, {}, {}, { tenantId: "globex" }].map((grant) => keyFor(grant)),
  );
  const padded = (value) => JSON.stringify(value) + " ".repeat(70_000);
  const slow = trickle();
  const replies = [request(STORE_ALL, { ...first, body: slow.body })];
  await slow.write(padded({ inputs: [memory("first")] }));
  await slow.write(" ");
  replies.push(request(STORE_ALL, { ...second, body: padded({ inputs: [memory("second")] }) }));
  replies.push(request(STORE_ALL, { ...revoked, body: padded({ inputs: [memory("revoked")] }) }));
  await request(STORE_ALL, { ...second, body: { inputs: [memory("small")] } });
  await request("/casemem/v1/store", { ...other, body: padded(memory("other", { tenantId: "globex" })) });
  await revokeKey(store, revoked.id);
  expect(await texts()).toEqual(["small", "other"]);
  await slow.close();
  expect((await Promise.all(replies)).map(({ status }) => status)).toEqual([200, 200, 401]);
  expect(await texts()).toEqual(["small", "first", "second", "other"]);
});

test("a quiet tenant's call does not wait for all of a busy one's", async () => {
  const inner = inMemoryStore();
  const order = [];
  function count(selection) {
    order.push(selection.tenantId);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 6);
    return inner.count(selection);
  }
  const { client } = await served({ store: decorateStore(inner, { count }) });
  const [busy, quiet] = [await client(), await client({ tenantId: "globex" })];
  await Promise.all([busy("principal"), quiet("principal")]);
  const flood = Promise.all(repeated(30, () => busy("count", SELECTION)));
  while (order.length === 0) await nextRound();
  await Promise.all([flood, quiet("count", { ...SELECTION, tenantId: "globex" })]);
  expect(order.indexOf("globex")).toBeLessThan(15);
});

test("a key has four downloads under way, and the next begins when one is dropped", async () => {
  const { request, seed } = await served();
  await seed(...repeated(30, () => memory("x".repeat(100_000))));
  const key = await keyFor();
  const download = (given) => request("/casemem/v1/exportMemories", { ...given, body: ADA });
  const begun = [];
  for (let i = 0; i < 5; i++) void download(key).then((response) => begun.push(response));
  await vi.waitFor(() => expect(begun).toHaveLength(4), 20_000);
  await (await download(await keyFor())).text();
  await sleep(20);
  expect(begun).toHaveLength(4);
  await begun[0].body.cancel();
  await vi.waitFor(() => expect(begun).toHaveLength(5), 20_000);
});

test("a reply that is written in steps is whole", async () => {
  const { client, seed } = await served();
  const inputs = repeated(5, (i) =>
    memory(`${i}é"`.repeat(250_000), { attributes: { list: [i, null, {}] } }),
  );
  await seed(...inputs);
  expect((await (await client())("scan", ADA)).result.memories).toMatchObject(inputs);
});

const said = (count, content) => ({
  user_id: "ada",
  messages: repeated(count, () => ({ role: "user", content })),
});

test.each([
  ["/memories", { ...said(1000, "Hello"), metadata: { a: "x".repeat(900_000) } }, "more than 8 MiB"],
  ["/memories", said(1, "x".repeat(2e6)), "A message is over the limit"],
  ["/mcp", repeated(21, () => mcpCall("tools/list")), "at most 20"],
  ["/casemem/v1/count", { ...SELECTION, where: { $or: repeated(201, (n) => ({ n })) } }, "use $in"],
  [
    "/casemem/v1/query",
    {
      tenantId: "acme",
      entityIds: ["ada"],
      domain: "chat",
      attributes: Object.fromEntries(repeated(201, (n) => [n, n])),
    },
    "200 conditions",
  ],
])("%s refuses what would stand for a great deal of work: %#", async (path, body, cause) => {
  const { request } = await served();
  const response = await request(path, { ...(await keyFor({ entityId: "ada", domains: ["chat"] })), body });
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(cause)]);
});

test("a filter may have 200 conditions, and any number of plain values in one", async () => {
  const { client, seed } = await served();
  await seed(memory("found", { attributes: { n: 4_999 } }));
  const where = { $or: [...repeated(199, (n) => ({ n })), { n: { $in: repeated(5_000, (n) => n) } }] };
  expect(await (await client())("count", { ...SELECTION, where })).toMatchObject({ result: 1 });
});
