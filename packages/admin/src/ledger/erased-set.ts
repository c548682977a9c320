import type { CaseMemoryStore, MemoryInput } from "@casemem/core";
import { storeRecordOf } from "@casemem/core/internal";
import type { Words } from "../mentions/words.js";
import type { Ledger } from "./ledger.js";
import {
  type CheckedLedger,
  type Cover,
  type LedgerRecord,
  type ReadOptions,
  readLedgers,
  surest,
} from "./records.js";
import { Rectifications } from "./rectifications.js";
import { Redactions } from "./redactions.js";
import { Rules } from "./rules.js";
import { Safeguards } from "./safeguards.js";
import { markIn, type Standing, standingOf } from "./standing.js";
import { WholeErasures } from "./whole-erasures.js";

export interface SetOptions extends ReadOptions {
  /** The store whose memories will be looked up, if they come from one. What an entry covers depends on its mark. */
  store?: CaseMemoryStore;
  /** The store that they are being copied to. */
  target?: CaseMemoryStore;
  /** Whether the store may have lost any of its holds, wherever its mark is. */
  keysRecovered?: boolean;
  /** Leaves out the holds and revocations that were made in other stores. */
  ownSafeguardsOnly?: boolean;
  /** May leave records out. */
  selectorFor?(ledger: Ledger, standing: Standing): (record: LedgerRecord) => boolean;
}

export const LOST_END =
  "Put back the whole ledger. If its end is lost, start a new one, and name both to verify, replay and prove.";

/** What some ledgers say must not be in a store, and the safeguards that must. */
export class ErasedSet {
  ledgers: CheckedLedger[] = [];
  /** Whether the store has followed the ledger further than it now goes, and no other was given to succeed it. */
  hasLostEnd = false;
  readonly safeguards: Safeguards = new Safeguards();
  /** One of each for every ledger, since their keys may differ. */
  readonly #rules: Rules[] = [];
  readonly #redactions: Redactions[] = [];
  readonly #rectifications: Rectifications[] = [];

  /** Rejects unless the chains are whole and hold the heads given. */
  static async read(ledgers: Ledger | readonly Ledger[], options: SetOptions = {}): Promise<ErasedSet> {
    const set = new ErasedSet();
    const storeRecord = options.store && (await storeRecordOf(options.store)?.read());
    const targetRecord = options.target && (await storeRecordOf(options.target)?.read());
    let mark = 0;
    set.ledgers = await readLedgers(ledgers, options, (ledger) => {
      const standing = standingOf(storeRecord, ledger, targetRecord);
      mark = markIn(storeRecord ?? {}, ledger) ?? 0;
      const rules = new Rules(ledger.codec, standing);
      const redactions = new Redactions(ledger.codec, standing);
      const rectifications = new Rectifications(ledger.codec, standing);
      set.#rules.push(rules);
      set.#redactions.push(redactions);
      set.#rectifications.push(rectifications);
      const isSelected = options.selectorFor?.(ledger, standing);
      // A sealed backup has an entity's earlier holds under a key that a later erasure destroyed, so it lacks those too.
      const rekeyed = options.store?.capabilities.has("sealed") ? new WholeErasures(ledger.codec) : undefined;
      return {
        record(record) {
          // Whoever moves a tenant deletes it in the source, which is no request to erase it where it went.
          if (record.intent.kind === "eraseTenant" && standing.isLeftBehind(record.intent)) return;
          if (standing.isBehind(record.outcome?.seq ?? record.seq)) rekeyed?.add(record);
          if (isSelected?.(record) !== false)
            for (const each of [rules, redactions, rectifications]) each.add(record);
        },
        safeguard(entry) {
          if (options.ownSafeguardsOnly && !standing.isOfLine(entry)) return;
          if (standing.lacks(entry) || (options.keysRecovered && standing.isOwn(entry.store)))
            set.safeguards.add(entry, ledger.codec, standing);
          else if (rekeyed && standing.isOwn(entry.store))
            set.safeguards.add(entry, ledger.codec, standing, (entity) => rekeyed.has(entity));
        },
      };
    });
    const [only, ...others] = set.ledgers;
    set.hasLostEnd = others.length === 0 && mark > Number.parseInt((only as CheckedLedger).head, 10);
    return set;
  }

  redactionsAlone(): ErasedSet {
    const set = new ErasedSet();
    set.#redactions.push(...this.#redactions);
    return set;
  }

  /** Whether any entry is about the tenant, or about that entity of it. */
  touches(tenantId: string, entityId?: string): boolean {
    return [...this.#rules, ...this.#redactions, ...this.#rectifications].some((each) =>
      entityId === undefined ? each.touchesTenant(tenantId) : each.touchesEntity(tenantId, entityId),
    );
  }

  /** Whether an erasure in the tenant named no entity. */
  spansTenant(tenantId: string): boolean {
    return this.#rules.some((rules) => rules.spansTenant(tenantId));
  }

  /** Why the memory must go, if it must. One without `storedAt` counts as older than every entry. */
  match(memory: MemoryInput): { cover: Cover; isRectified: boolean } | undefined {
    const erased = surest(this.#rules.map((rules) => rules.coverOf(memory)));
    const rectified = surest(
      this.#rectifications.map((each) => each.coverOf(memory, (wrong) => this.redact(wrong))),
    );
    const cover = surest([erased, rectified]);
    return cover && { cover, isRectified: erased === undefined };
  }

  /** The memory without the words that were taken out of it, and then without the vector that was made of them. */
  redact<T extends MemoryInput>(memory: T): T {
    let rest = memory;
    for (const { words } of this.wordsBackIn(memory))
      rest = { ...rest, ...words.redact(rest), embedding: undefined };
    return rest;
  }

  /** The words that were taken out of the memory, and that it has again. */
  wordsBackIn(memory: MemoryInput): { words: Words; cover: Cover }[] {
    return this.#redactions.flatMap((redactions) => redactions.wordsBackIn(memory));
  }

  /** Whether a redaction was given the memory and left its words, which it still has. */
  leftWordsIn(memory: MemoryInput): boolean {
    return this.#redactions.some((redactions) => redactions.leftWordsIn(memory));
  }
}
