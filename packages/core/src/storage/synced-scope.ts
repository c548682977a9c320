import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { ScopeIndex } from "../recall/index/scope-index.js";
import type { MemoryWrite } from "../spi/backend.js";
import { inSlices } from "../spi/give-way.js";
import type { EntityWrite, IndexRow, Scope, WriteResult } from "../spi/port.js";
import { EntitySync } from "./entity-sync.js";
import {
  appendPages,
  EAGER_CHARACTERS,
  FIRST_PAGE_ROWS,
  type Indexer,
  type IndexSettings,
  MAX_PAGE_ROWS,
  type StoredRows,
} from "./index-reads.js";
import { JustRead } from "./just-read.js";
import { rowsAt } from "./paging.js";
import { type OwnRemoval, SyncedIndex } from "./synced-index.js";

function storedRowsOf(scope: Scope, indexer: Indexer, includeAttributes: boolean): StoredRows<IndexRow> {
  const { port, withVectors: includeEmbeddings } = indexer;
  return {
    from: (fromSeq, limit, knownEpoch) =>
      port.readChanges(scope, { fromSeq, limit, includeEmbeddings, knownEpoch, includeAttributes }),
    async *at(seqs) {
      for await (const rows of rowsAt(port, scope, seqs, includeEmbeddings))
        yield rows.filter(({ domain }) => domain === scope.domain);
    },
  };
}

/** The index of one scope. The entity's stamp, which comes with each fetch, tells whether it is current. */
export class SyncedScope extends SyncedIndex {
  readonly scope: Scope;
  readonly #stored: StoredRows<IndexRow>;
  #index: ScopeIndex;
  #entity: EntitySync<IndexRow>;
  /** Whether the last sync found another process's change. More tend to follow, so syncing first saves a ranking. */
  #isBusy = false;
  #justRead: JustRead | undefined;

  constructor(scope: Scope, indexer: Indexer, settings: IndexSettings) {
    super(indexer, settings);
    this.scope = scope;
    const { attributes = false, statements = false } = settings.extras;
    this.#stored = storedRowsOf(scope, indexer, attributes || statements);
    this.#index = indexer.newIndex({});
    this.#entity = new EntitySync(this.#index);
  }

  get index(): ScopeIndex {
    return this.#index;
  }

  get bytes(): number {
    return this.#index.bytes;
  }

  get isEmpty(): boolean {
    return this.#entity.isUnread;
  }

  get justRead(): JustRead | undefined {
    return this.#justRead;
  }

  /** The stamp that the entity must still have for a ranking made now to be right, if there is one. */
  stampAt(now: number): number | undefined {
    if (this.isSyncing || this.#isBusy || !this.#index.isUsableAt(now)) return undefined;
    return this.#entity.version?.stamp;
  }

  seemsCurrent(now: number): boolean {
    return this.stampAt(now) !== undefined;
  }

  /** Indexes the write at once, if that is quick. Otherwise the next sync finds it. */
  noteWrite({ writes }: EntityWrite, { before, after, outcomes }: WriteResult, stamp: number): void {
    const known = this.#entity.version?.stamp;
    if (this.isSyncing || known === undefined || known === after?.stamp) return;
    const changes = outcomes.flatMap(({ change, seq, createdAt }, i) => {
      const write = writes[i] as MemoryWrite;
      if (change === "unchanged" || write.domain !== this.scope.domain) return [];
      return { change, row: { ...write, seq, stamp, createdAt } };
    });
    const characters = changes.reduce((sum, { row }) => sum + row.text.length, 0);
    if (known !== before?.stamp || characters > EAGER_CHARACTERS) {
      this.#entity.fallBehind();
      return;
    }
    this.#index.replace(changes.filter(({ change }) => change === "replaced").map(({ row }) => row));
    for (const { change, row } of changes) if (change === "added") this.#index.append(row);
    this.#index.settle();
    this.#entity.noteRead(after, after);
  }

  /** The cache drops the index of a scope that a removal has emptied, so `seqs` are known here. */
  protected takeOut(removal: OwnRemoval): void {
    this.#entity.noteRemoval(removal.seqs ?? [], removal);
  }

  protected async read(now: number): Promise<void> {
    const known = this.#entity.version?.stamp;
    if (!this.#index.isUsableAt(now)) this.#entity.forget();
    if (await this.#entity.catchUp(this.#stored)) this.#index.settle();
    else await this.#build();
    this.#isBusy = known !== undefined && known !== this.#entity.version?.stamp;
  }

  /** Builds aside, so that the old index can be ranked meanwhile. */
  async #build(): Promise<void> {
    const index = this.indexer.newIndex(this.extras);
    const justRead = new JustRead(this.scope);
    const from: StoredRows<IndexRow>["from"] = async (seq, limit) => {
      const read = await this.#stored.from(seq, limit);
      justRead.add(read.rows);
      return read;
    };
    const page = await from(0, FIRST_PAGE_ROWS);
    const last = await this.builds.run(this.scope, index, async (roomToGrow) => {
      const version = await appendPages(index, { from }, { page, limit: FIRST_PAGE_ROWS }, roomToGrow);
      index.settle();
      await inSlices(index.compact());
      return version;
    });
    // A first ranking follows at once, and is the slowest.
    if (index.slots > MAX_PAGE_ROWS) await yieldToEventLoop();
    this.#index = index;
    this.#entity = new EntitySync(index);
    this.#entity.noteRead(page.version, last);
    // If the entity was edited between two pages, the earlier rows may be out of date.
    if (!this.#entity.version) return;
    this.#justRead = justRead;
    setImmediate(() => {
      this.#justRead = undefined;
    });
  }
}
