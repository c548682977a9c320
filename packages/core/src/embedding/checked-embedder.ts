import type { StoredEmbedding } from "../spi/backend.js";
import { isMemoryError, MemoryError, redactError } from "../spi/errors.js";
import { DEFAULT_TIMEOUT_MS, type Embedder, type StorageOptions, warn } from "../spi/options.js";
import { withTimeout } from "../spi/timeout.js";
import { toVector } from "../validate/input.js";
import { batchesOf } from "./batches.js";
import { LineTimeout } from "./line-timeout.js";
import { OutageFallback } from "./outage-fallback.js";

type Task = "query" | "document" | "reembed";

const AFTER_FAILURE: Record<Task, string> = {
  query: 'The question was not answered. Try again, or set onEmbedderError to "keywords".',
  document: "Nothing was stored; try again.",
  reembed: "The vectors made so far are kept; call reembed again.",
};

export function dimensionMismatch(embedderId: string, got: number, expected: number): MemoryError {
  return new MemoryError(
    "BAD_CONFIG",
    `The embedder ${JSON.stringify(embedderId)} gave a vector of ${got} dimensions where its others have ${expected}. A new model needs a new embedder id; then call reembed.`,
  );
}

/** Calls an embedder in batches, and lets only well-formed vectors through. */
export class CheckedEmbedder {
  readonly id: string;
  readonly #name: string;
  readonly #embedder: Embedder;
  readonly #timeoutMs: number;
  readonly #documents: LineTimeout;
  readonly #fallback: OutageFallback | undefined;
  /** Learnt only from a vector that was made here and fit its entity, so that one bad vector cannot bar all good ones. */
  #dimensions: number | undefined;
  readonly #made = new WeakSet<StoredEmbedding>();

  constructor(embedder: Embedder, options: StorageOptions) {
    this.id = embedder.id;
    this.#name = `The embedder ${JSON.stringify(embedder.id)}`;
    this.#embedder = embedder;
    this.#timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.#documents = new LineTimeout(this.#name, this.#timeoutMs);
    if (options.onEmbedderError !== "keywords") return;
    const effect =
      "Until it is back, questions go by words and memories are stored without a vector; reembed then catches up.";
    this.#fallback = new OutageFallback(this.#timeoutMs, (error) =>
      warn(options, `${this.#explain(error, "").message.trimEnd()} ${effect}`),
    );
  }

  /**
   * The texts' vectors, in order. With `onEmbedderError: "keywords"`, an outage cuts the list short, except for
   * `reembed`, which has nothing to fall back on.
   */
  async embed(texts: string[], task: Task): Promise<StoredEmbedding[]> {
    const embeddings: StoredEmbedding[] = [];
    const fallback = task === "reembed" ? undefined : this.#fallback;
    for (const batch of batchesOf(texts, this.#embedder.batchSize)) {
      const call = () => this.#call(batch, task === "query" ? "query" : "document");
      const vectors = await (fallback?.attempt(call) ?? call()).catch((error: unknown) => {
        throw this.#explain(error, AFTER_FAILURE[task]);
      });
      if (vectors === undefined) break;
      for (const vector of vectors) embeddings.push({ id: this.id, vector });
    }
    this.#checkDimensions(embeddings);
    for (const embedding of embeddings) this.#made.add(embedding);
    return embeddings;
  }

  /** The last check before vectors that fit their entity are stored. */
  admit(embeddings: StoredEmbedding[]): void {
    const own = embeddings.filter(({ id }) => id === this.id);
    this.#checkDimensions(own);
    this.#dimensions ??= own.find((embedding) => this.#made.has(embedding))?.vector.length;
  }

  #checkDimensions(embeddings: StoredEmbedding[]): void {
    const expected = this.#dimensions ?? embeddings[0]?.vector.length;
    const odd = embeddings.find(({ vector }) => vector.length !== expected);
    if (odd) throw dimensionMismatch(this.id, odd.vector.length, expected as number);
  }

  /** An embedder's own error may quote the text, so only its name and code are passed on. */
  #explain(error: unknown, outcome: string): MemoryError {
    if (isMemoryError(error)) return error;
    const cause = redactError(error);
    return new MemoryError("UNAVAILABLE", `${this.#name} failed (${cause.code ?? cause.name}). ${outcome}`, {
      cause,
    });
  }

  async #call(texts: string[], purpose: "query" | "document"): Promise<Float32Array[]> {
    const count = texts.length;
    const work = (signal: AbortSignal) => this.#embedder.embed(texts, { purpose, signal });
    const answer: unknown = await (purpose === "query"
      ? withTimeout(this.#name, this.#timeoutMs, work)
      : this.#documents.run(work));
    if (!Array.isArray(answer) || answer.length !== count) {
      throw new MemoryError(
        "BAD_CONFIG",
        `${this.#name} must return one vector for each of the ${count} texts it is given.`,
      );
    }
    return Array.from(answer, (value) => {
      const vector = toVector(value);
      if (typeof vector === "string")
        throw new MemoryError("BAD_CONFIG", `${this.#name} gave a vector that ${vector}. Check the model.`);
      return vector;
    });
  }
}
