import pMap from "p-map";
import { MemoryError } from "../spi/errors.js";
import type { Embedder } from "../spi/options.js";
import { requireOption } from "../validate/options.js";
import { mayBeTooLong, openAiEndpoint } from "./openai-endpoint.js";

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

/** Every model takes a text of this length, so a server that refuses one has another reason. */
const SHORT_TEXT = 64;

function vectorsOf(body: unknown, count: number): number[][] | undefined {
  const data = (body as { data?: unknown } | null)?.data;
  if (!Array.isArray(data) || data.length !== count) return undefined;
  const byIndex = new Map<unknown, unknown>(data.map((item, i) => [item?.index ?? i, item?.embedding]));
  const vectors = Array.from({ length: count }, (_, i) => byIndex.get(i));
  return vectors.every(Array.isArray) ? vectors : undefined;
}

/** An embedder for any endpoint that speaks OpenAI's `/v1/embeddings`. */
export function openAiEmbedder(options: OpenAiEmbedderOptions): Embedder {
  const { model, dimensions, prefixes, maxCharacters = 8_000 } = options;
  const { name, send } = openAiEndpoint("embeddings", options);
  requireOption(typeof model === "string" && model !== "", "model", "the name of an embedding model");
  requireOption(
    Number.isInteger(maxCharacters) && maxCharacters > 0,
    "maxCharacters",
    "a positive whole number",
  );
  requireOption(dimensions === undefined || dimensions > 0, "dimensions", "a positive whole number");

  /** A refused batch is sent text by text, and a refused text is halved, so no text's vector depends on another. */
  async function embed(texts: string[], prefix: string, signal: AbortSignal): Promise<number[][]> {
    const input = texts.map((text) => prefix + text.toWellFormed());
    const answer = await send({ model, input, dimensions, encoding_format: "float" }, signal);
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
