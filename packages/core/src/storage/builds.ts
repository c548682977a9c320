interface Growing {
  readonly bytes: number;
}

/** The indexes being built. They count against the cache's bound, and past it they are built one after another. */
export class Builds {
  /** Oldest first, each with a promise of its end. */
  readonly #underWay = new Map<Growing, Promise<void>>();
  readonly #maxBytes: number;
  readonly #makeRoom: (bytes: number) => void;

  constructor(maxBytes: number, makeRoom: (bytes: number) => void) {
    this.#maxBytes = maxBytes;
    this.#makeRoom = makeRoom;
  }

  /** `build` awaits `roomToGrow` before each page but its first. */
  async run<T>(index: Growing, build: (roomToGrow: () => Promise<void>) => Promise<T>): Promise<T> {
    let end = (): void => {};
    this.#underWay.set(
      index,
      new Promise((resolve) => {
        end = resolve;
      }),
    );
    try {
      return await build(() => this.#roomFor(index));
    } finally {
      this.#underWay.delete(index);
      end();
    }
  }

  get #bytes(): number {
    return [...this.#underWay.keys()].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  async #roomFor(index: Growing): Promise<void> {
    for (const [older, ended] of this.#underWay) {
      if (older === index || this.#bytes <= this.#maxBytes) break;
      await ended;
    }
    this.#makeRoom(this.#bytes);
  }
}
