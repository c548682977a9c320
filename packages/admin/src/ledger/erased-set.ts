import type { MemoryInput } from "@casemem/core";
import type { Words } from "../mentions/words.js";
import type { Ledger } from "./ledger.js";
import { type CheckedLedger, type LedgerRecord, type ReadOptions, readLedgers } from "./records.js";
import { Rectifications } from "./rectifications.js";
import { Redactions } from "./redactions.js";
import { type Rule, Rules } from "./rules.js";

/** Says whether any of some ledgers has erased a memory, or taken words out of it. */
export class ErasedSet {
  ledgers: CheckedLedger[] = [];
  /** One of each for every ledger, since their keys may differ. */
  readonly #rules: Rules[] = [];
  readonly #redactions: Redactions[] = [];
  readonly #rectifications: Rectifications[] = [];

  /** Rejects unless the chains are whole and hold the heads given. `selectorFor` may leave records out. */
  static async read(
    ledgers: Ledger | readonly Ledger[],
    options: ReadOptions = {},
    selectorFor?: (ledger: Ledger) => (record: LedgerRecord) => boolean,
  ): Promise<ErasedSet> {
    const set = new ErasedSet();
    set.ledgers = await readLedgers(ledgers, options, (ledger) => {
      const [rules, redactions] = [new Rules(ledger.codec), new Redactions(ledger.codec)];
      const rectifications = new Rectifications(ledger.codec);
      set.#rectifications.push(rectifications);
      set.#rules.push(rules);
      set.#redactions.push(redactions);
      const isSelected = selectorFor?.(ledger);
      return (record) => {
        if (isSelected?.(record) === false) return;
        rules.add(record);
        redactions.add(record);
        rectifications.add(record);
      };
    });
    return set;
  }

  redactionsAlone(): ErasedSet {
    const set = new ErasedSet();
    set.#redactions.push(...this.#redactions);
    return set;
  }

  erasesIn(tenantId: string, entityId?: string): boolean {
    return touches([...this.#rules, ...this.#rectifications], tenantId, entityId);
  }

  redactsIn(tenantId: string, entityId?: string): boolean {
    return touches(this.#redactions, tenantId, entityId);
  }

  /** Whether an erasure in the tenant named no entity. */
  spansTenant(tenantId: string): boolean {
    return this.#rules.some((rules) => rules.spansTenant(tenantId));
  }

  /** A rule that erased the memory. One without `storedAt` counts as older than every erasure. */
  match(memory: MemoryInput): Rule | undefined {
    for (const rules of this.#rules) {
      const rule = rules.match(memory);
      if (rule) return rule;
    }
    if (!this.#rectifications.some((each) => each.covers(memory))) return undefined;
    const limits: Rule["limits"] = [+(memory.storedAt ?? 0), Infinity, Infinity, Infinity, Infinity];
    return { byEntity: true, byDomain: false, byCase: false, naming: "alone", limits };
  }

  /** The memory without the words that were taken out of it, and then without the vector that was made of them. */
  redact<T extends MemoryInput>(memory: T): T {
    let rest = memory;
    for (const words of this.wordsBackIn(memory))
      rest = { ...rest, ...words.redact(rest), embedding: undefined };
    return rest;
  }

  /** For each ledger that took words out of the memory which it has again, those words. */
  wordsBackIn(memory: MemoryInput): Words[] {
    return this.#redactions.flatMap((redactions) => redactions.wordsBackIn(memory) ?? []);
  }

  /** Whether a redaction was given the memory and left its words, which it still has. */
  leftWordsIn(memory: MemoryInput): boolean {
    return this.#redactions.some((redactions) => redactions.leftWordsIn(memory));
  }
}

function touches(
  all: (Rules | Redactions | Rectifications)[],
  tenantId: string,
  entityId: string | undefined,
): boolean {
  return all.some((each) =>
    entityId === undefined ? each.touchesTenant(tenantId) : each.touchesEntity(tenantId, entityId),
  );
}
