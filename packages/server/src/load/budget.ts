import { MemoryError } from "@casemem/core";

interface Claim {
  owner: string;
  amount: number;
  grant(): void;
}

export type Release = () => void;

/** An amount that requests hold while they are under way. One owner may hold only its share, so others get in. */
export class Budget {
  readonly #total: number;
  readonly #share: number;
  readonly #held = new Map<string, number>();
  /** Oldest first. */
  readonly #waiting = new Set<Claim>();
  #used = 0;

  constructor({ total, share }: { total: number; share: number }) {
    this.#total = total;
    this.#share = share;
  }

  /** Waits until the amount is free, or its client has gone. More than a share counts as a share. */
  hold(owner: string, wanted: number, signal: AbortSignal): Promise<Release> {
    const amount = Math.min(wanted, this.#share);
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(claim);
        reject(new MemoryError("UNAVAILABLE", "The client left while its request waited. Nothing was done."));
        this.#grantWhatFits();
      };
      const grant = (): void => {
        signal.removeEventListener("abort", leave);
        resolve(() => {
          this.#add(owner, -amount);
          this.#grantWhatFits();
        });
      };
      const claim = { owner, amount, grant };
      if (signal.aborted) return leave();
      signal.addEventListener("abort", leave);
      this.#waiting.add(claim);
      this.#grantWhatFits();
    });
  }

  #add(owner: string, amount: number): void {
    const held = (this.#held.get(owner) ?? 0) + amount;
    this.#used += amount;
    if (held > 0) this.#held.set(owner, held);
    else this.#held.delete(owner);
  }

  /** An owner's claims are granted in order, so its small ones do not starve its large one. */
  #grantWhatFits(): void {
    const stuck = new Set<string>();
    for (const claim of this.#waiting) {
      const { owner, amount } = claim;
      const fits = this.#used + amount <= this.#total && (this.#held.get(owner) ?? 0) + amount <= this.#share;
      if (!fits) stuck.add(owner);
      if (stuck.has(owner)) continue;
      this.#waiting.delete(claim);
      this.#add(owner, amount);
      claim.grant();
    }
  }
}
