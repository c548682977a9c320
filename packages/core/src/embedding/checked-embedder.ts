import type { MemoryWrite, StoredEmbedding } from "../spi/backend.js";
import { isMemoryError, MemoryError, redactError } from "../spi/errors.js";
import type { Embedder } from "../spi/options.js";
import { withTimeout } from "../spi/timeout.js";
import { toVector } from "../validate/input.js";

const BATCH_TEXTS = 64;

export function dimensionMismatch(embedderId: string, got: number, expected: number): MemoryError {
  return new MemoryError(
    "BAD_CONFIG",
    `The embedder ${JSON.stringify(embedderId)} gave a vector of ${got} dimensions where its others have ${expected}. A new model needs a new embedder id; then call reembed.`,
  );
}

/** Calls an embedder in batches, and lets only well-formed vectors through. */
export class CheckedEmbedder {
  readonly id: string;
  readonly #embedder: Embedder;
  readonly #timeoutMs: number;
  /** Learnt only from a vector that was made here and fit its entity, so that one bad vector cannot bar all good ones. */
  #dimensions: number | undefined;
  readonly #made = new WeakSet<StoredEmbedding>();

  constructor(embedder: Embedder, timeoutMs: number) {
    this.id = embedder.id;
    this.#embedder = embedder;
    this.#timeoutMs = timeoutMs;
  }

  async embed(texts: string[], purpose: "query" | "document"): Promise<StoredEmbedding[]> {
    const vectors: Float32Array[] = [];
    const size = this.#embedder.batchSize ?? BATCH_TEXTS;
    for (let from = 0; from < texts.length; from += size) {
      vectors.push(...(await this.#call(texts.slice(from, from + size), purpose)));
    }
    const embeddings = vectors.map((vector) => ({ id: this.id, vector }));
    this.#checkDimensions(embeddings);
    for (const embedding of embeddings) this.#made.add(embedding);
    return embeddings;
  }

  /** Gives a vector to each write that brought none. */
  async complete(writes: MemoryWrite[]): Promise<void> {
    const lacking = writes.filter((write) => write.embedding === undefined);
    const embeddings = await this.embed(
      lacking.map((write) => write.text),
      "document",
    );
    for (const [i, write] of lacking.entries()) write.embedding = embeddings[i];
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

  async #call(texts: string[], purpose: "query" | "document"): Promise<Float32Array[]> {
    const name = `The embedder ${JSON.stringify(this.id)}`;
    const count = texts.length;
    let answer: unknown;
    try {
      answer = await withTimeout(name, this.#timeoutMs, (signal) =>
        this.#embedder.embed(texts, { purpose, signal }),
      );
    } catch (error) {
      if (isMemoryError(error)) throw error;
      const cause = redactError(error);
      throw new MemoryError(
        "UNAVAILABLE",
        `${name} failed (${cause.code ?? cause.name}). Nothing was stored; try again.`,
        { cause },
      );
    }
    if (!Array.isArray(answer) || answer.length !== count) {
      throw new MemoryError(
        "BAD_CONFIG",
        `${name} must return one vector for each of the ${count} texts it is given.`,
      );
    }
    return Array.from(answer, (value) => {
      const vector = toVector(value);
      if (typeof vector === "string")
        throw new MemoryError("BAD_CONFIG", `${name} gave a vector that ${vector}. Check the model.`);
      return vector;
    });
  }
}
