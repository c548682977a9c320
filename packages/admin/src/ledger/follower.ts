import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { type CaseMemoryStore, MemoryError, runAs, type StoreRecord, toMemoryError } from "@casemem/core";
import {
  createStoreOn,
  hasLostKeys,
  internalsOf,
  type StoreRecordKeeper,
  storeRecordOf,
} from "@casemem/core/internal";
import { ErasedSet } from "./erased-set.js";
import { damagedLedger, type Lineage, movedLedger } from "./format.js";
import type { Ledger } from "./ledger.js";
import { advance, hasOtherLedger, introduce, lineageOf, markIn } from "./standing.js";
import { inspect } from "./survivors.js";

/** How long a store is trusted not to have been restored. */
const TRUST_MS = 1_000;
/** How long it is taken to be still unmended, unless its mark moves. */
const DISTRUST_MS = 5_000;
/** A job moves the mark just after it writes its outcome, so a mark that lags gets these waits to catch up. */
const WAITS_MS = [2, 10, 50, 200];
/** A question waits this long for a ledger that does not answer. */
const LEDGER_WAIT_MS = 1_000;
const CHECKER = { tenantId: "casemem-ledger", crossTenantAdmin: true };

/** What a call must not go on without: all that the ledger records, or only its holds, or its revoked keys. */
export type Need = "everything" | "holds" | "keys";

/** The outcome of one comparison of a store with its ledger. */
export interface Look {
  lineage: Lineage;
  hasLostKeys: boolean;
  mark: number;
  /** What a restore has undone. */
  unmet: readonly Need[];
}

const mending = new AsyncLocalStorage<true>();

/** Runs a job that must reach a restored store, to report on it or to mend it. */
export const pastRefusal = <T>(job: () => Promise<T>): Promise<T> => mending.run(true, job);

export const isMending = (): boolean => mending.getStore() === true;

export function refuseIfUnmet({ unmet }: Pick<Look, "unmet">, need: Need): void {
  if (!unmet.includes(need) || isMending()) return;
  throw new MemoryError(
    "UNAVAILABLE",
    "The store is behind its ledger, as after a restore: erasures, holds or revoked keys have been undone. Run `casemem ledger replay`, or call replayLedger.",
  );
}

/**
 * Rejects if a restore has taken holds from these tenants. A new store that is being filled from an export passes:
 * it never had the ledger's holds, and its restrictions would keep the records out if it got them first.
 */
export async function refuseIfHoldsLost(
  store: CaseMemoryStore,
  ledger: Ledger,
  tenantIds: string[],
): Promise<void> {
  const selectorFor = () => () => false;
  const { safeguards } = await ErasedSet.read(ledger, { store, selectorFor, ownSafeguardsOnly: true });
  const { holds } = await safeguards.lackingIn(store, tenantIds);
  refuseIfUnmet({ unmet: holds.length > 0 ? ["holds"] : [] }, "holds");
}

function warnOfBlindness(cause: string): void {
  process.emitWarning(`A restore may go unnoticed. ${cause}`, "CasememWarning");
}

const followers = new WeakMap<Ledger, WeakMap<StoreRecordKeeper, Follower>>();

/**
 * Notices that a store was restored. After each change that the ledger records, the store's mark is moved to that
 * entry, so a backup from before the change has a lower one. A low mark is only a suspicion: the job may have been
 * killed just before it moved it. So the later entries are then compared with the store, and that decides.
 */
export class Follower {
  readonly #store: CaseMemoryStore;
  readonly #record: StoreRecordKeeper;
  readonly #ledger: Ledger;
  /** Whether the last look found something undone. */
  isRestored = false;
  #trustedUntil = 0;
  #looking: Promise<Look> | undefined;
  #refreshing: Promise<unknown> | undefined;
  #hasWarned = false;
  #hasMet = false;
  /** The last comparison: the mark that it found, and the entry up to which it read. */
  #compared: (Look & { through: number; at: number }) | undefined;

  /** `undefined` for a store that keeps no record. Behind `remote`, the server follows its own ledger. */
  static of(store: CaseMemoryStore, ledger: Ledger): Follower | undefined {
    const record = storeRecordOf(store);
    if (record === undefined) return undefined;
    const byStore = followers.get(ledger) ?? new WeakMap<StoreRecordKeeper, Follower>();
    const follower = byStore.get(record) ?? new Follower(store, record, ledger);
    followers.set(ledger, byStore.set(record, follower));
    return follower;
  }

  private constructor(store: CaseMemoryStore, record: StoreRecordKeeper, ledger: Ledger) {
    // The comparison spans all tenants, whoever's call set it off, and tells that caller nothing of them.
    this.#store = createStoreOn(internalsOf(store).dispatcher.backend, {
      principal: CHECKER,
      readOnly: true,
    });
    this.#record = record;
    this.#ledger = ledger;
  }

  /** Whether a look has just found the store up to date. */
  get isTrusted(): boolean {
    return performance.now() < this.#trustedUntil;
  }

  /** Rejects if a restore has undone what the call needs. */
  async admit(need: Need): Promise<void> {
    if (!this.isTrusted && !isMending()) refuseIfUnmet(await this.look(), need);
  }

  /** Calls that come during a look share it. */
  look(): Promise<Look> {
    this.#looking ??= this.#look().finally(() => {
      this.#looking = undefined;
    });
    return this.#looking;
  }

  /** For after a replay of some tenants. */
  async lookAnew(): Promise<void> {
    this.#compared = undefined;
    await this.#look();
  }

  /**
   * A look that precedes a new entry. It rejects if the ledger has lost its end: the entry would take a number that
   * the store has passed, so no restore of it would be noticed, and soon nothing would show the loss.
   */
  async lookToRecord(): Promise<Look> {
    const look = await this.look();
    const isCut = () => look.mark > Number.parseInt(this.#ledger.head, 10);
    // Another process may have moved the mark since the ledger was read.
    if (isCut()) await this.#ledger.refresh();
    if (!isCut() || this.#ledger.movedTo !== undefined) return look;
    const problem = `has been truncated or replaced: the store has followed it to its entry ${look.mark}`;
    throw damagedLedger(this.#ledger.path, problem);
  }

  /** Moves the mark to an entry whose change has been made. `before` is the look that preceded the change. */
  async follow(before: Look, seq: number): Promise<void> {
    if (before.unmet.length === 0) await this.#advance(seq, before.mark);
  }

  async #look(): Promise<Look> {
    const began = performance.now();
    await this.#refreshLedger();
    const look = await this.#standAt(this.#ledger.lastChange);
    this.isRestored = look.unmet.length > 0;
    this.#trustedUntil = this.isRestored ? 0 : began + TRUST_MS;
    return look;
  }

  async #standAt(due: number): Promise<Look> {
    for (let waits = 0; ; waits++) {
      const record = await this.#record.read();
      if (!this.#hasMet) await this.#meet(record);
      const mark = markIn(record, this.#ledger) ?? 0;
      const look = { lineage: lineageOf(record), hasLostKeys: hasLostKeys(record), mark, unmet: [] };
      // Once the mark has moved, finding the old one again means another restore.
      if (this.#compared?.mark !== mark) this.#compared = undefined;
      if (mark >= due) return look;
      const known = this.#compared;
      if (known?.unmet.length ? performance.now() < known.at + DISTRUST_MS : (known?.through ?? 0) >= due)
        return known as Look;
      if (known || waits === WAITS_MS.length) return runAs(CHECKER, () => this.#compare(look));
      await sleep(WAITS_MS[waits]);
    }
  }

  /** A mistyped address makes a new, empty ledger, against which any store would look up to date. */
  async #meet(record: StoreRecord): Promise<void> {
    this.#hasMet = true;
    if (hasOtherLedger(record, this.#ledger))
      warnOfBlindness(`The store has been used with another ledger than ${this.#ledger.path}.`);
    // A store that is read-only, or that fails just now, is introduced by the next process.
    await introduce(this.#store, record, this.#ledger).catch(() => {});
  }

  async #compare(look: Look): Promise<Look> {
    const erased = await ErasedSet.read(this.#ledger, {
      store: this.#store,
      selectorFor:
        (_ledger, standing) =>
        ({ intent, outcome }) =>
          !standing.isOfSibling(intent) && (!outcome || standing.isBehind(outcome.seq)),
    });
    const lacking = await erased.safeguards.lackingIn(this.#store, undefined);
    const { found, covered } = await inspect(this.#store, erased, lacking, {});
    const unmet: Need[] = [];
    if (covered.sure + found.safeguards.length > 0) unmet.push("everything");
    if (lacking.holds.length > 0) unmet.push("holds");
    if (lacking.revocations.length > 0) unmet.push("keys");
    const through = Number.parseInt(erased.ledgers[0]?.head ?? "0", 10);
    const mark = unmet.length === 0 ? await this.#advance(through, look.mark) : look.mark;
    this.#compared = { ...look, mark, unmet, through, at: performance.now() };
    return this.#compared;
  }

  /** A store that is read-only, or that fails just now, keeps its mark. That costs a comparison, and loses nothing. */
  #advance(seq: number, from: number): Promise<number> {
    return advance(this.#store, this.#ledger, seq, from).catch(() => from);
  }

  /** A ledger's outage must not stop every question. The store is then held to the entries that are already known. */
  #refreshLedger(): Promise<unknown> {
    this.#refreshing ??= new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, LEDGER_WAIT_MS);
      this.#ledger
        .refresh()
        .then(() => {
          const { path, movedTo } = this.#ledger;
          if (movedTo !== undefined) throw movedLedger(path, movedTo);
          this.#hasWarned = false;
        })
        .catch((error) => this.#warn(error))
        .finally(() => {
          clearTimeout(timer);
          this.#refreshing = undefined;
          resolve();
        });
    });
    return this.#refreshing;
  }

  #warn(error: unknown): void {
    const { message } = toMemoryError(error, "The ledger");
    if (!this.#hasWarned) warnOfBlindness(message);
    this.#hasWarned = true;
  }
}
