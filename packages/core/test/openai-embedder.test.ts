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
    const [status, reply] = answer(body) ?? [];
    if (status) response.writeHead(status).end(typeof reply === "string" ? reply : JSON.stringify(reply));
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
  expect(requests.map(({ input }) => input.length)).toEqual([64, 6, 1]);
  expect(requests[2]).toMatchObject({
    url: "/v1/embeddings",
    authorization: "Bearer sk-hidden",
    model: "m",
    input: ["q: feline"],
  });
});

test.each([
  ["a refusal", [401, "bad key sk-hidden for private words"], "BAD_CONFIG"],
  ["a rate limit", [429, "private words"], "UNAVAILABLE"],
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

test("needs an address", () => expect(() => openAiEmbedder({ model: "m" })).toThrow(/baseUrl/));
