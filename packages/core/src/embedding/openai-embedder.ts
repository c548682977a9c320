import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";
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
  /** Longer texts are embedded by their beginning, as are those that the server refuses as too long. Defaults to 8,000. */
  maxCharacters?: number;
  /** Defaults to the model's name, with `dimensions` if given. */
  id?: string;
  /** The cosine similarity at which this model finds two texts related. */
  minSimilarity?: number;
  /** The most texts that the server takes in a request. Defaults to 32. */
  batchSize?: number;
}

/** A server is not waited for longer than this, which leaves time for its answer within the default timeout. */
const PATIENCE_MS = 8_000;
/** A rate limit takes time to lift, so its pause starts here and doubles. Any other fault gets a few quick tries. */
const FIRST_BACK_OFF_MS = 500;
const QUICK_TRIES = 3;
const RETRY = { retries: 10, minTimeout: 50, maxTimeout: 200, randomize: true };
/** Every model takes a text of this length, so a server that refuses one has another reason. */
const SHORT_TEXT = 64;

interface Answer {
  status: number;
  body: string;
}

/** Servers count in tokens, and word this refusal in many ways. llama.cpp reports it as a fault of its own. */
function mayBeTooLong({ status, body }: Answer): boolean {
  return [400, 413, 422].includes(status) || (status === 500 && /too (large|long)|context length/.test(body));
}

/** An answer that says to try again. */
class Busy extends Error {
  readonly waitMs: number;
  readonly isLastTry: boolean;

  constructor({ status, headers }: Response, tries: number) {
    const askedMs = retryAfterMs(headers.get("retry-after"));
    super(`answered ${status}. Try again ${askedMs > 0 ? `in ${Math.ceil(askedMs / 1000)} s` : "later"}.`);
    // Random in part, so that callers who were refused together do not return together.
    const backOffMs = FIRST_BACK_OFF_MS * 2 ** (tries - 1) * (1 + Math.random() / 2);
    this.waitMs = askedMs || (status === 429 ? backOffMs : 0);
    this.isLastTry = status !== 429 && tries >= QUICK_TRIES;
  }
}

/** Sends the request, and again while the server says that it is busy. */
function post(endpoint: URL, request: RequestInit & { signal: AbortSignal }): Promise<Answer> {
  const { signal } = request;
  const deadline = performance.now() + PATIENCE_MS;
  async function attempt(tries: number): Promise<Answer> {
    const response = await fetch(endpoint, { ...request, method: "POST", redirect: "manual" });
    const answer = { status: response.status, body: await response.text() };
    if (isPassing(answer.status) && !mayBeTooLong(answer)) throw new Busy(response, tries);
    return answer;
  }
  const shouldRetry = ({ error }: { error: Error }): boolean | Promise<boolean> =>
    error instanceof Busy &&
    !error.isLastTry &&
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

  function send(input: string[], signal: AbortSignal): Promise<Answer> {
    return post(endpoint, {
      headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      body: JSON.stringify({ model, input, dimensions, encoding_format: "float" }),
      signal,
    }).catch((error: Error) => {
      if (error instanceof Busy) throw new MemoryError("UNAVAILABLE", `${name} ${error.message}`);
      throw toMemoryError(error.cause ?? error, name);
    });
  }

  /** A refused batch is sent text by text, and a refused text is halved, so no text's vector depends on another. */
  async function embed(texts: string[], prefix: string, signal: AbortSignal): Promise<number[][]> {
    const answer = await send(
      texts.map((text) => prefix + text.toWellFormed()),
      signal,
    );
    if (mayBeTooLong(answer)) {
      const [first = ""] = texts;
      if (texts.length > 1)
        return (await pMap(texts, (text) => embed([text], prefix, signal), { concurrency: 4 })).flat();
      if (first.length > SHORT_TEXT) return embed([first.slice(0, first.length / 2)], prefix, signal);
    }
    // The body is never quoted: servers echo the input and the key in their errors.
    if (answer.status !== 200) {
      throw new MemoryError(
        "BAD_CONFIG",
        `${name} answered ${answer.status}. Check baseUrl, model, apiKey and dimensions.`,
      );
    }
    try {
      const vectors = vectorsOf(JSON.parse(answer.body), texts.length);
      if (vectors) return vectors;
    } catch {
      // Refused below, with every other malformed answer.
    }
    throw new MemoryError("BAD_CONFIG", `${name} did not answer with one embedding per text. Check baseUrl.`);
  }

  return {
    id: options.id ?? (dimensions === undefined ? model : `${model}@${dimensions}`),
    minSimilarity: options.minSimilarity,
    batchSize: options.batchSize,
    embed(texts, { purpose, signal }) {
      const beginnings = texts.map((text) => text.slice(0, maxCharacters));
      return embed(beginnings, prefixes?.[purpose] ?? "", signal);
    },
  };
}
