import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { inspect } from "node:util";
import { openAiEmbedder } from "@casemem/core";
import { expect, onTestFinished, test } from "vitest";
import { question, scope, storeOn, textsOf } from "./support.js";

async function storeAgainst(answer, options = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ url: request.url, authorization: request.headers.authorization, ...body });
    const [status, reply, headers] = answer(body) ?? [];
    if (status)
      response.writeHead(status, headers).end(typeof reply === "string" ? reply : JSON.stringify(reply));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const embedder = openAiEmbedder({
    baseUrl: `http://127.0.0.1:${server.address().port}/v1/`,
    model: "m",
    apiKey: "sk-hidden",
    prefixes: { query: "q: " },
  });
  return { requests, store: storeOn(undefined, { embedder, ...options }) };
}

test("embeds in batches, places vectors by their index, and finds a memory with no shared term", async () => {
  const { store, requests } = await storeAgainst(({ input }) => [
    200,
    {
      data: input
        .map((text, index) => ({ index, embedding: /cat|feline/.test(text) ? [1, 0] : [0, 1] }))
        .reverse(),
    },
  ]);
  await store.storeAll(["cat", ...Array(69).fill("dog")].map((text) => ({ ...scope, text })));
  expect(textsOf(await store.query(question("feline")))).toEqual(["cat"]);
  expect(requests.map(({ input }) => input.length)).toEqual([32, 32, 6, 1]);
  expect(requests[3]).toMatchObject({
    url: "/v1/embeddings",
    authorization: "Bearer sk-hidden",
    model: "m",
    input: ["q: feline"],
  });
});

test.each([
  ["a refusal", [401, "bad key sk-hidden for private words"], "BAD_CONFIG"],
  ["a rate limit", [429, "private words", { "retry-after": "60" }], "UNAVAILABLE"],
  ["a request that is bad at any length", [400, "no such model for private words"], "BAD_CONFIG"],
  ["no JSON", [200, "private words"], "BAD_CONFIG"],
  ["too few vectors", [200, { data: [] }], "BAD_CONFIG"],
  ["a null in a vector", [200, { data: [{ embedding: [null] }] }], "BAD_CONFIG"],
  ["silence", undefined, "UNAVAILABLE"],
])("%s is a clear error that stores and leaks nothing", async (_name, answer, code) => {
  const { store } = await storeAgainst(() => answer, answer ? {} : { timeoutMs: 100 });
  const error = await store.store({ ...scope, text: "private words" }).catch((thrown) => thrown);
  expect(error.code).toBe(code);
  expect(inspect(error)).not.toMatch(/sk-hidden|private words/);
  expect((await store.scan({ tenantId: "t" })).memories).toEqual([]);
});

const ones = ({ input }) => [200, { data: input.map(() => ({ embedding: [1] })) }];

test("64 long Japanese texts stay within 300,000 tokens a request", async () => {
  const { store, requests } = await storeAgainst(ones);
  await store.storeAll(Array.from({ length: 64 }, () => ({ ...scope, text: "会議".repeat(4_000) })));
  expect(requests.flatMap(({ input }) => input)).toHaveLength(64);
  expect(Math.max(...requests.map(({ input }) => Buffer.byteLength(input.join(""))))).toBeLessThan(300_000);
});

test("a 429 is tried again once its Retry-After has passed", async () => {
  const times = [];
  const { store } = await storeAgainst((body) =>
    times.push(performance.now()) === 1 ? [429, "", { "retry-after": "1" }] : ones(body),
  );
  await store.store({ ...scope, text: "patient" });
  expect(times).toHaveLength(2);
  expect(times[1] - times[0]).toBeGreaterThan(990);
});

test("a 429 with no Retry-After is tried again after pauses that double", async () => {
  const times = [];
  const { store } = await storeAgainst((body) =>
    times.push(performance.now()) < 4 ? [429, ""] : ones(body),
  );
  await store.store({ ...scope, text: "patient" });
  for (const [at, least] of [500, 1000, 2000].entries())
    expect(times[at + 1] - times[at]).toBeGreaterThan(least);
});

test.each([
  [503, {}, 3, "later"],
  [429, { "retry-after": "60" }, 1, "in 60 s"],
])("a server that stays at %i with %o is asked %i times", async (status, headers, times, when) => {
  const { store, requests } = await storeAgainst(() => [status, "", headers]);
  await expect(store.store({ ...scope, text: "x" })).rejects.toThrow(
    `answered ${status}. Try again ${when}.`,
  );
  expect(requests).toHaveLength(times);
});

test.each([
  [400, "This model's maximum context length is 512 tokens"],
  [413, "Payload Too Large"],
  [422, ""],
  [500, "input is too large to process"],
])("a text that is refused with %i is embedded by its beginning, and stored whole", async (status, reply) => {
  const taken = [];
  const { store } = await storeAgainst((body) => {
    if (body.input.some((text) => Buffer.byteLength(text) > 2_000)) return [status, reply];
    taken.push(...body.input);
    return ones(body);
  });
  const texts = ["会議".repeat(4_000), "minutes ".repeat(200)];
  await store.storeAll(texts.map((text) => ({ ...scope, text })));
  expect(taken.sort()).toEqual([texts[1], "会議".repeat(250)]);
  expect(textsOf(await store.query(question(texts[0]))).sort()).toEqual(texts.toSorted());
});

test("needs an address", () => expect(() => openAiEmbedder({ model: "m" })).toThrow(/baseUrl/));
