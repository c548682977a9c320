import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A server on loopback that keeps its requests, and replies with the JSON that `answer` gives for each. */
export async function recordingServer(answer = (_request): unknown => ({})) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const request = { path: incoming.url, headers: incoming.headers, body: await buffer(incoming) };
    requests.push(request);
    response.setHeader("content-type", "application/json").end(JSON.stringify(await answer(request)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** A scripted model behind OpenAI's chat protocol. `factsFor` gets the extractor's prompt. */
export function extractingModel(factsFor) {
  return recordingServer(async ({ body }) => {
    const facts = await factsFor(JSON.parse(body).messages.at(-1).content);
    return { choices: [{ message: { role: "assistant", content: JSON.stringify({ facts }) } }] };
  });
}
