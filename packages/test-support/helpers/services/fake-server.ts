import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const KEY = "test-key";

/** A refusal in FastAPI's form. Like the real ones, it may quote the request. */
export const refuse = (status, input?) => [status, { detail: status === 422 ? [{ input }] : "refused" }];

const wordsOf = (phrase) => new Set(phrase.toLowerCase().match(/[\p{L}\p{N}]+/gu));

/** Stands in for semantic search: the items with their share of the question's words, best first. */
export function rank(question, items, textOf) {
  const wanted = wordsOf(question);
  return items
    .map((item) => {
      const words = wordsOf(textOf(item));
      const shared = [...wanted].filter((word) => words.has(word)).length;
      return { item, score: shared / Math.sqrt(wanted.size * words.size || 1) };
    })
    .sort((a, b) => b.score - a.score);
}

function route(routes, request) {
  let status = 404;
  for (const [pattern, handler] of Object.entries(routes)) {
    const [method, path] = pattern.split(" ");
    const match = new RegExp(`^${path.replaceAll("*", "([^/]+)")}$`).exec(request.path);
    if (match && method === request.method)
      return handler(request, ...match.slice(1).map(decodeURIComponent));
    if (match) status = 405;
  }
  return refuse(status);
}

/**
 * Serves a fake on a free loopback port until the test ends. A route gives `[status, body]`.
 * `intercept` may answer in its place, with headers as a third item, or return "silence" or "reset".
 */
export async function serve(fake) {
  const served = { fake, requests: [], intercept: undefined, url: "", stop, start };
  const server = createServer(async (incoming, response) => {
    const { pathname: path, searchParams: query } = new URL(incoming.url, served.url);
    const raw = await text(incoming).catch(() => "");
    const request = {
      method: incoming.method,
      path,
      query,
      headers: incoming.headers,
      body: raw && JSON.parse(raw),
    };
    served.requests.push(request);
    const answer =
      (await served.intercept?.(request)) ??
      (fake.admits(request.headers) ? route(fake.routes, request) : refuse(401));
    if (answer === "silence") return;
    if (answer === "reset") return response.destroy();
    const [status, body, headers] = answer;
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  async function start() {
    await once(server.listen(served.url ? Number(new URL(served.url).port) : 0, "127.0.0.1"), "listening");
    served.url = `http://127.0.0.1:${server.address().port}`;
  }
  async function stop() {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  }
  await start();
  onTestFinished(stop);
  return served;
}
