import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const DIMENSIONS = 384;

/** Texts are near each other as far as they share words. */
function embed(text) {
  const vector = new Array(DIMENSIONS).fill(0);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [""])
    vector[hash("sha256", word, "buffer").readUInt32BE() % DIMENSIONS] += 1;
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

/** OpenAI's embeddings route, on a free loopback port. */
export async function startStubEmbedder() {
  const server = createServer(async (request, response) => {
    if (request.url !== "/embeddings") return response.writeHead(404).end();
    const { model, input } = await json(request);
    const data = input.map((text, index) => ({ object: "embedding", index, embedding: embed(text) }));
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ model, data }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => void server.close() };
}
