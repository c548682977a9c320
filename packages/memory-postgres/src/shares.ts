import { withTimeout } from "@casemem/core";

interface Share {
  taken: number;
  waiting: Set<() => void>;
}

/** Keeps a fifth of a pool from each tenant's changes, which may all be waiting for one long transaction. */
export class Shares {
  readonly #size: number;
  readonly #timeoutMs: number;
  readonly #byTenant = new Map<string, Share>();

  constructor(poolSize: number, timeoutMs: number) {
    this.#size = Math.max(1, Math.floor(poolSize * 0.8));
    this.#timeoutMs = timeoutMs;
  }

  /** Resolves to the way to give the connection back to the share. */
  async take(tenantId: string): Promise<() => void> {
    const share = this.#byTenant.get(tenantId) ?? { taken: 0, waiting: new Set() };
    this.#byTenant.set(tenantId, share);
    if (share.taken < this.#size) share.taken++;
    else {
      await withTimeout("Postgres", this.#timeoutMs, (signal) => {
        return new Promise<void>((resolve) => {
          share.waiting.add(resolve);
          signal.addEventListener("abort", () => share.waiting.delete(resolve));
        });
      });
    }
    return () => {
      const [next] = share.waiting;
      if (next) {
        share.waiting.delete(next);
        next();
      } else if (--share.taken === 0) this.#byTenant.delete(tenantId);
    };
  }
}
