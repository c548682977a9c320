/** Counts terms for a `TextReader` that reads apart from any index. */
export class Tally {
  // By id.
  readonly terms: string[] = [];
  readonly counts: number[] = [];
  readonly #ids = new Map<string, number>();

  intern(term: string): number {
    let id = this.#ids.get(term);
    if (id === undefined) {
      id = this.terms.push(term) - 1;
      this.counts.push(0);
      this.#ids.set(term, id);
    }
    return id;
  }

  /** Whether it is the term's first occurrence. */
  add(id: number): boolean {
    return this.counts[id]!++ === 0;
  }
}
