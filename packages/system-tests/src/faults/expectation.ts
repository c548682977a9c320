export const BATCH_SIZE = 3;
/** Ends the name of a batch of one, for which a backend may take a shorter path. */
export const SINGLE = "/single";

/** The texts of one batch. All share a word, so that one question finds an entity's every memory. */
export function batchTexts(batch: string): string[] {
  return Array.from(
    { length: batch.endsWith(SINGLE) ? 1 : BATCH_SIZE },
    (_, part) => `note ${batch} ${part}`,
  );
}

export type Event = { kind: "storing" | "stored"; batch: string } | { kind: "erasing" | "erased" };

export type Violation = "lost" | "half applied" | "duplicated" | "unexpected";

/** What one entity may hold, given which of its calls were begun and which were acknowledged. */
export class Expectation {
  /** Whether each batch is certain to be there. */
  readonly #batches = new Map<string, boolean>();
  #erasing = false;

  get size(): number {
    return this.#batches.size;
  }

  note(event: Event): void {
    if ("batch" in event) this.#batches.set(event.batch, event.kind === "stored");
    else this.#erasing = event.kind === "erasing";
    if (event.kind === "erased") this.#batches.clear();
  }

  /** "unexpected" is a memory that was erased, or that belongs elsewhere. Once seen, a batch must stay. */
  check(texts: string[]): Violation[] {
    if (this.#erasing && texts.length === 0) this.#batches.clear();
    this.#erasing = false;
    const violations: Violation[] = [];
    const left = new Set(texts);
    if (left.size < texts.length) violations.push("duplicated");
    for (const [batch, certain] of this.#batches) {
      const found = batchTexts(batch).filter((text) => left.delete(text)).length;
      if (found > 0 && found < batchTexts(batch).length) violations.push("half applied");
      if (found === 0 && certain) violations.push("lost");
      this.#batches.set(batch, found > 0);
    }
    if (left.size > 0) violations.push("unexpected");
    return violations;
  }
}
