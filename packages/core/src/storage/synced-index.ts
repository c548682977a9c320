import type { Extras } from "../recall/index/scope-index.js";
import type { EntityWrite, RemoveResult, WriteResult } from "../spi/port.js";
import type { Builds } from "./builds.js";
import type { Indexer, IndexSettings } from "./index-reads.js";

/** A removal that this process has made. */
export interface OwnRemoval extends RemoveResult {
  entityId: string;
  /** A domain that it has emptied. A port need not give `seqs` for that, or for a whole entity. */
  wipedDomain?: string;
}

/**
 * An index that follows a port, one sync at a time. Once a sync has ended it can be ranked at any moment, and has at
 * least what that sync read. Each of its entities is kept current by an `EntitySync`. The kinds of index differ only
 * in how they find out which entities have changed, and in how they read one from the start.
 */
export abstract class SyncedIndex {
  readonly extras: Extras;
  protected readonly indexer: Indexer;
  protected readonly builds: Builds;
  #underWay: { done: Promise<void>; removals: OwnRemoval[] } | undefined;
  #syncsStarted = 0;
  #lastSyncEnded = 0;

  constructor(indexer: Indexer, { extras, builds }: IndexSettings) {
    this.indexer = indexer;
    this.extras = extras;
    this.builds = builds;
  }

  abstract get bytes(): number;

  /** Whether it has nothing worth keeping. */
  abstract get isEmpty(): boolean;

  /** Whether it is worth ranking without a sync. Fetching the hits then shows whether that was right. */
  abstract seemsCurrent(now: number): boolean;

  /** Tells it of a write that this process has made. */
  abstract noteWrite(entity: EntityWrite, result: WriteResult, stamp: number): void;

  protected abstract read(now: number): Promise<void>;

  protected abstract takeOut(removal: OwnRemoval): void;

  get isSyncing(): boolean {
    return this.#underWay !== undefined;
  }

  /** A moment to pass to `isSyncedSince`. */
  mark(): number {
    return this.#syncsStarted;
  }

  /** Whether a sync that began after the mark has ended, so that the index has all that was stored by then. */
  isSyncedSince(mark: number): boolean {
    return this.#lastSyncEnded > mark;
  }

  /** Starts a sync, or joins the one under way. */
  sync(now: number): Promise<void> {
    if (this.#underWay) return this.#underWay.done;
    const number = ++this.#syncsStarted;
    const removals: OwnRemoval[] = [];
    const end = (): void => {
      this.#underWay = undefined;
      for (const removal of removals) this.takeOut(removal);
    };
    const done = this.read(now).then(
      () => {
        this.#lastSyncEnded = number;
        end();
      },
      (error: unknown) => {
        end();
        throw error;
      },
    );
    this.#underWay = { done, removals };
    return done;
  }

  /** During a sync the rows go when it ends, since a page that was read before the removal could bring them back. */
  noteRemoval(removal: OwnRemoval): void {
    if (this.#underWay) this.#underWay.removals.push(removal);
    else this.takeOut(removal);
  }
}
