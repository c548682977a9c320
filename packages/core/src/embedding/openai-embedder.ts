import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { MemoryError, toMemoryError } from "../spi/errors.js";
import type { Embedder } from "../spi/options.js";
import { isPassing, retryAfterMs } from "../spi/retry-after.js";
import { requireOption } from "../validate/options.js";

export interface OpenAiEmbedderOptions {
  /** The API's root, such as `http://localhost:11434/v1`. There is no default, so text goes only where you send it. */
  baseUrl: string;
  model: string;
  apiKey?: string;
  /** For models that can shorten their vectors. */
  dimensions?: number;
  /** For models that want a prefix such as `"query: "`. */
  prefixes?: { query?: string; document?: string };
  /** Longer texts are embedded by their beginning. Defaults to 8,000. */
  maxCharacters?: number;
  /** Defaults to the model's name, with `dimensions` if given. */
  id?: string;
  /** The cosine similarity at which this model finds two texts related. */
  minSimilarity?: number;
  /** The most texts that the server takes in a request. Defaults to 32. */
  batchSize?: number;
}

const RETRY = { retries: 2, minTimeout: 50, maxTimeout: 200, randomize: true };
/** A server that asks for a longer pause than this is not waited for: it would outlast the default timeout. */
const PATIENCE_MS = 8_000;

/** An answer that says to try again. */
class Busy extends Error {
  readonly waitMs: number;

  constructor({ status, headers }: Response) {
    const waitMs = retryAfterMs(headers.get("retry-after"));
    super(`answered ${status}. Try again ${waitMs > 0 ? `in ${Math.ceil(waitMs / 1000)} s` : "later"}.`);
    this.waitMs = waitMs;
  }
}

/** Sends the request, and again while the server says that it is busy. */
function post(endpoint: URL, request: RequestInit & { signal: AbortSignal }): Promise<[number, string]> {
  const { signal } = request;
  const deadline = performance.now() + PATIENCE_MS;
  async function attempt(): Promise<[number, string]> {
    const response = await fetch(endpoint, { ...request, method: "POST", redirect: "manual" });
    const body = await response.text();
    if (isPassing(response.status)) throw new Busy(response);
    return [response.status, body];
  }
  const shouldRetry = ({ error }: { error: Error }): boolean | Promise<boolean> =>
    error instanceof Busy &&
    performance.now() + error.waitMs < deadline &&
    sleep(error.waitMs, true, { signal });
  return pRetry(attempt, { ...RETRY, signal, shouldRetry });
}

function endpointOf(baseUrl: string): URL {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  const valid = url !== undefined && /^https?:$/.test(url.protocol) && url.username + url.password === "";
  requireOption(valid, "baseUrl", "an http or https URL without credentials");
  const endpoint = url as URL;
  const root = endpoint.pathname.replace(/\/+$/, "") || "/v1";
  endpoint.pathname = root.endsWith("/embeddings") ? root : `${root}/embeddings`;
  return endpoint;
}

function vectorsOf(body: unknown, count: number): number[][] | undefined {
  const data = (body as { data?: unknown } | null)?.data;
  if (!Array.isArray(data) || data.length !== count) return undefined;
  const byIndex = new Map<unknown, unknown>(data.map((item, i) => [item?.index ?? i, item?.embedding]));
  const vectors = Array.from({ length: count }, (_, i) => byIndex.get(i));
  return vectors.every(Array.isArray) ? vectors : undefined;
}

/** An embedder for any endpoint that speaks OpenAI's `/v1/embeddings`. */
export function openAiEmbedder(options: OpenAiEmbedderOptions): Embedder {
  const { model, apiKey, dimensions, prefixes, maxCharacters = 8_000 } = options;
  const endpoint = endpointOf(options.baseUrl);
  requireOption(typeof model === "string" && model !== "", "model", "the name of an embedding model");
  requireOption(
    Number.isInteger(maxCharacters) && maxCharacters > 0,
    "maxCharacters",
    "a positive whole number",
  );
  requireOption(dimensions === undefined || dimensions > 0, "dimensions", "a positive whole number");
  const name = `The embeddings endpoint at ${endpoint.host}`;
  return {
    id: options.id ?? (dimensions === undefined ? model : `${model}@${dimensions}`),
    minSimilarity: options.minSimilarity,
    batchSize: options.batchSize,
    async embed(texts, { purpose, signal }) {
      const input = texts.map(
        (text) => (prefixes?.[purpose] ?? "") + text.slice(0, maxCharacters).toWellFormed(),
      );
      const [status, body] = await post(endpoint, {
        headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
        body: JSON.stringify({ model, input, dimensions, encoding_format: "float" }),
        signal,
      }).catch((error: Error) => {
        if (error instanceof Busy) throw new MemoryError("UNAVAILABLE", `${name} ${error.message}`);
        throw toMemoryError(error.cause ?? error, name);
      });
      // The body is never quoted: servers echo the input and the key in their errors.
      if (status !== 200) {
        throw new MemoryError(
          "BAD_CONFIG",
          `${name} answered ${status}. Check baseUrl, model, apiKey, batchSize and maxCharacters.`,
        );
      }
      try {
        const vectors = vectorsOf(JSON.parse(body), texts.length);
        if (vectors) return vectors;
      } catch {
        // Refused below, with every other malformed answer.
      }
      throw new MemoryError(
        "BAD_CONFIG",
        `${name} did not answer with one embedding per text. Check baseUrl.`,
      );
    },
  };
}
