import type { ScopeIndex } from "../recall/index/scope-index.js";
import type { MemoryWrite } from "../spi/backend.js";
import type { EntityVersion, RemoveResult, Scope, WriteResult } from "../spi/port.js";
import {
  EAGER_CHARACTERS,
  IndexReader,
  type IndexSettings,
  type IndexSource,
  type Position,
  type Reading,
} from "./index-reads.js";

/**
 * | State   | The index                                | sync()     | Own write or removal          |
 * | ------- | ---------------------------------------- | ---------- | ----------------------------- |
 * | unread  | cannot be brought up to date             | builds     | stays unread                  |
 * | current | was the backend's content at `version`   | catches up | applied, or else it is behind |
 * | behind  | lacks what has happened since `position` | catches up | removed rows go at once       |
 * | syncing | is being caught up, or built anew        | joins      | removed rows go when it ends  |
 *
 * A sync ends in `current`; in `behind` if the entity was edited between its pages; and in `unread` if it fails
 * or the entity has no memories. A catch-up that cannot tell what has happened turns into a build.
 */
type State =
  | { name: "unread" }
  | { name: "current"; version: EntityVersion }
  | { name: "behind"; position: Position }
  | { name: "syncing"; done: Promise<void>; removed: number[][] };

type AtRest = Exclude<State, { name: "syncing" }>;

function positionOf(state: AtRest): Position | undefined {
  if (state.name === "unread") return undefined;
  return state.name === "behind" ? state.position : { epoch: state.version.epoch };
}

function stateAfter({ first, last }: Reading): AtRest {
  if (!first || !last) return { name: "unread" };
  if (first.epoch === last.epoch) return { name: "current", version: last };
  return { name: "behind", position: { epoch: first.epoch, overshot: true } };
}

/**
 * One scope's index, and how far it is known to match the backend. In every state the index can be ranked,
 * and holds at least what the last sync that ended had read.
 */
export class SyncedIndex {
  readonly scope: Scope;
  readonly withAttributes: boolean;
  readonly #reader: IndexReader;
  #index: ScopeIndex;
  #state: State = { name: "unread" };
  #syncsStarted = 0;
  #lastSyncEnded = 0;
  /** Whether the last sync found another process's change. More tend to follow, so syncing first saves a ranking. */
  #isBusy = false;

  constructor(scope: Scope, source: IndexSource, settings: IndexSettings) {
    this.scope = scope;
    this.withAttributes = settings.withAttributes;
    this.#reader = new IndexReader(source, scope, settings);
    this.#index = source.newIndex(false);
  }

  get bytes(): number {
    return this.#index.bytes;
  }

  get index(): ScopeIndex {
    return this.#index;
  }

  get state(): State["name"] {
    return this.#state.name;
  }

  /** A moment to pass to `isSyncedSince`. */
  mark(): number {
    return this.#syncsStarted;
  }

  /** Whether a sync that began after the mark has ended, so that the index holds all that was settled by then. */
  isSyncedSince(mark: number): boolean {
    return this.#lastSyncEnded > mark;
  }

  /** The stamp that the backend must still have for a ranking made now to be right, if there is one. */
  stampAt(now: number): number | undefined {
    return this.#state.name === "current" && !this.#isBusy && this.#index.isUsableAt(now)
      ? this.#state.version.stamp
      : undefined;
  }

  sync(now: number): Promise<void> {
    if (this.#state.name === "syncing") return this.#state.done;
    const position = this.#index.isUsableAt(now) ? positionOf(this.#state) : undefined;
    const known = this.#state.name === "current" ? this.#state.version.stamp : undefined;
    const removed: number[][] = [];
    const number = ++this.#syncsStarted;
    const done = this.#read(position).then(
      (reading) => {
        this.#index = reading.index;
        this.#lastSyncEnded = number;
        this.#isBusy = known !== undefined && known !== reading.last?.stamp;
        this.#state = this.#without(removed.flat(), stateAfter(reading));
      },
      (error: unknown) => {
        this.#state = { name: "unread" };
        throw error;
      },
    );
    this.#state = { name: "syncing", done, removed };
    return done;
  }

  /** Follows a write made by this process, if that is quick. Otherwise the next sync finds it. */
  noteWrite(writes: MemoryWrite[], { before, after, outcomes }: WriteResult, stamp: number): void {
    const state = this.#state;
    if (state.name !== "current" || state.version.stamp === after?.stamp) return;
    const changes = outcomes.flatMap(({ change, seq, createdAt }, i) => {
      const write = writes[i] as MemoryWrite;
      if (change === "unchanged" || write.domain !== this.scope.domain) return [];
      return { change, row: { ...write, seq, stamp, createdAt } };
    });
    const characters = changes.reduce((sum, { row }) => sum + row.text.length, 0);
    if (!after || state.version.stamp !== before?.stamp || characters > EAGER_CHARACTERS) {
      this.#state = { name: "behind", position: { epoch: state.version.epoch } };
      return;
    }
    this.#index.replace(changes.filter(({ change }) => change === "replaced").map(({ row }) => row));
    for (const { change, row } of changes) if (change === "added") this.#index.append(row);
    this.#index.settle();
    this.#state = { name: "current", version: after };
  }

  /** Follows a removal made by this process, so that no term of an erased memory waits for a query. */
  noteRemoval({ before, after, seqs }: RemoveResult & { after: EntityVersion; seqs: number[] }): void {
    const state = this.#state;
    if (state.name === "syncing") {
      state.removed.push(seqs);
    } else if (state.name === "current" && state.version.stamp === before?.stamp) {
      this.#index.remove(seqs.filter((seq) => this.#index.holds(seq)));
      this.#state = { name: "current", version: after };
    } else {
      this.#state = this.#without(seqs, state);
    }
  }

  async #read(position: Position | undefined): Promise<Reading & { index: ScopeIndex }> {
    const reading = position && (await this.#reader.catchUp(this.#index, position));
    return reading ? { ...reading, index: this.#index } : this.#reader.build();
  }

  /** Takes rows out of an index that has yet to learn what else has happened. */
  #without(seqs: number[], state: AtRest): AtRest {
    const held = seqs.filter((seq) => this.#index.holds(seq));
    const position = positionOf(state);
    this.#index.remove(held);
    if (held.length === 0 || !position) return state;
    return { name: "behind", position: { ...position, removed: held.concat(position.removed ?? []) } };
  }
}
