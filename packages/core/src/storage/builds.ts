import type { Scope } from "../spi/port.js";
import type { Pool } from "../spi/search-index.js";
import type { Sizes } from "./large/sizes.js";

interface Growing {
  readonly bytes: number;
}

/** The indexes being built. They count against the cache's bound, and past it they are built one after another. */
export class Builds {
  /** Oldest first, each with a promise of its end. */
  readonly #underWay = new Map<Growing, Promise<void>>();
  readonly #maxBytes: number;
  readonly #sizes: Sizes;
  readonly #makeRoom: (tenantId: string, bytes: number) => void;

  constructor(maxBytes: number, sizes: Sizes, makeRoom: (tenantId: string, bytes: number) => void) {
    this.#maxBytes = maxBytes;
    this.#sizes = sizes;
    this.#makeRoom = makeRoom;
  }

  /** `build` awaits `roomToGrow` before each page but its first, which rejects with `Outgrown` if it must stop. */
  async run<T>(
    of: Scope | Pool,
    index: Growing,
    build: (roomToGrow: () => Promise<void>) => Promise<T>,
  ): Promise<T> {
    let end = (): void => {};
    this.#underWay.set(
      index,
      new Promise((resolve) => {
        end = resolve;
      }),
    );
    let admitted: Promise<void> | undefined;
    try {
      return await build(async () => {
        // A pool was counted before its build began.
        if ("entityId" in of)
          admitted ??= this.#sizes.admit({
            tenantId: of.tenantId,
            entityIds: [of.entityId],
            domains: [of.domain],
          });
        await admitted;
        this.#sizes.admitBytes(index.bytes);
        await this.#waitForOlder(index);
        this.#makeRoom(of.tenantId, this.#bytes);
      });
    } finally {
      this.#underWay.delete(index);
      end();
    }
  }

  get #bytes(): number {
    return [...this.#underWay.keys()].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  async #waitForOlder(index: Growing): Promise<void> {
    for (const [older, ended] of this.#underWay) {
      if (older === index || this.#bytes <= this.#maxBytes) break;
      await ended;
    }
  }
}
