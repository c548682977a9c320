import type { Embedder } from "@casemem/core";

const TOPICS = [
  ["puppy", "dog", "kennel"],
  ["sedan", "car", "garage"],
  ["soup", "meal", "kitchen"],
];

/** One dimension per topic, so that texts are close in meaning while sharing no word. */
export function topicVector(text: string): number[] {
  const words = text.toLowerCase().split(/\W+/);
  const counts = TOPICS.map((topic) => words.filter((word) => topic.includes(word)).length);
  return [...counts, counts.some(Boolean) ? 0 : 1];
}

export class TestEmbedder implements Embedder {
  readonly id: string;
  readonly calls: { texts: string[]; purpose: string }[] = [];
  vectorOf: (text: string) => number[] = topicVector;
  #gate: Promise<void> | undefined;
  #open: (() => void) | undefined;
  #arrived: (() => void) | undefined;

  constructor(id = "topics-1") {
    this.id = id;
  }

  async embed(texts: string[], { purpose }: { purpose: string }): Promise<number[][]> {
    this.calls.push({ texts: [...texts], purpose });
    this.#arrived?.();
    await this.#gate;
    return texts.map((text) => this.vectorOf(text));
  }

  /** Keeps calls waiting until `release`. Resolves when the first has arrived. */
  hold(): Promise<void> {
    this.#gate = new Promise((resolve) => {
      this.#open = resolve;
    });
    return new Promise((resolve) => {
      this.#arrived = resolve;
    });
  }

  release(): void {
    this.#open?.();
  }
}
