import { MemoryError, toMemoryError } from "../spi/errors.js";
import type { Embedder } from "../spi/options.js";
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
  const name = `The embeddings endpoint at ${endpoint.host}`;
  return {
    id: options.id ?? (dimensions === undefined ? model : `${model}@${dimensions}`),
    async embed(texts, { purpose, signal }) {
      const input = texts.map(
        (text) => (prefixes?.[purpose] ?? "") + text.slice(0, maxCharacters).toWellFormed(),
      );
      let status: number;
      let body: string;
      try {
        const response = await fetch(endpoint, {
          method: "POST",
          headers: {
            "content-type": "application/json",
            ...(apiKey && { authorization: `Bearer ${apiKey}` }),
          },
          body: JSON.stringify({ model, input, dimensions, encoding_format: "float" }),
          redirect: "manual",
          signal,
        });
        status = response.status;
        body = await response.text();
      } catch (error) {
        throw toMemoryError((error as Error).cause ?? error, name);
      }
      // The body is never quoted: servers echo the input and the key in their errors.
      if (status === 408 || status === 429 || status >= 500) {
        throw new MemoryError("UNAVAILABLE", `${name} answered ${status}. Try again later.`);
      }
      if (status !== 200) {
        throw new MemoryError(
          "BAD_CONFIG",
          `${name} answered ${status}. Check baseUrl, model, apiKey and maxCharacters.`,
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
