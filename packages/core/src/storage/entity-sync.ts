import { editsBetween } from "../spi/edit-log.js";
import { inSlices } from "../spi/give-way.js";
import type { EntityVersion, IndexRow, VersionChange } from "../spi/port.js";
import { appendPages, FIRST_PAGE_ROWS, type IndexedRows, type StoredRows } from "./index-reads.js";

/**
 * | State   | The indexed rows                     | catchUp()              | After a removal by this process         |
 * | ------- | ------------------------------------ | ---------------------- | --------------------------------------- |
 * | unread  | cannot be brought up to date         | says to read them anew | unread                                  |
 * | current | were the stored rows at `version`    | reads what has changed | current, or behind if it missed a write |
 * | behind  | lack what has happened since `epoch` | reads what has changed | behind                                  |
 *
 * A read ends in `current`; in `behind` if the entity was edited between its pages; and in `unread` if it fails,
 * cannot tell what has changed, or finds that the entity has no memories.
 */
type State = { name: "unread" } | { name: "current"; version: EntityVersion } | Behind;

interface Behind {
  name: "behind";
  /** Every row up to the newest indexed one is as it was in this epoch. */
  epoch: number;
  /** Some rows are of a later epoch, so a backend that is still at `epoch` has been restored from a backup. */
  hasLaterRows?: boolean;
  /** Rows that this process has removed since. If the edit log does not name them, a backup has brought them back. */
  removed?: readonly number[];
}

const UNREAD: State = { name: "unread" };

function* replacing<Row extends IndexRow>(indexed: IndexedRows<Row>, rows: Row[]): Generator<void> {
  for (const row of rows) yield* indexed.readingAhead(row.text, () => indexed.replace([row]));
}

/** Keeps one entity's indexed rows in step with its stored ones. Every kind of index is kept current through this. */
export class EntitySync<Row extends IndexRow> {
  readonly #indexed: IndexedRows<Row>;
  #state: State = UNREAD;

  constructor(indexed: IndexedRows<Row>) {
    this.#indexed = indexed;
  }

  get isUnread(): boolean {
    return this.#state.name === "unread";
  }

  /** Set while the state is `current`. */
  get version(): EntityVersion | undefined {
    return this.#state.name === "current" ? this.#state.version : undefined;
  }

  /** Says that all rows are indexed, from pages that began at one version and ended at another. */
  noteRead(first: EntityVersion | undefined, last: EntityVersion | undefined): void {
    if (!first || !last) this.#state = UNREAD;
    else if (first.epoch === last.epoch) this.#state = { name: "current", version: last };
    else this.#state = { name: "behind", epoch: first.epoch, hasLaterRows: true };
  }

  forget(): void {
    this.#state = UNREAD;
  }

  /** Says that the entity has changed in a way that the index has not followed. */
  fallBehind(): void {
    this.#state = this.#asBehind() ?? UNREAD;
  }

  /** Takes out rows that this process has removed, so that no term of an erased memory waits for a query. */
  noteRemoval(seqs: number[], { before, after }: Partial<VersionChange>): void {
    const held = seqs.filter((seq) => this.#indexed.holds(seq));
    this.#indexed.remove(held);
    const behind = this.#asBehind();
    if (before && after && this.version?.stamp === before.stamp)
      this.#state = { name: "current", version: after };
    else if (behind && held.length > 0)
      this.#state = { ...behind, removed: held.concat(behind.removed ?? []) };
  }

  /**
   * Rereads the rows that the edit log names, and then those after the newest. The index can be ranked at every pause.
   * Resolves to `false`, with no row changed, if it cannot tell what has happened.
   */
  async catchUp(stored: StoredRows<Row>): Promise<boolean> {
    const indexed = this.#indexed;
    const behind = this.#asBehind();
    const newest = indexed.newestExcept(new Set());
    this.#state = UNREAD;
    if (!behind || !newest) return false;
    let page = await stored.from(newest.seq, FIRST_PAGE_ROWS, behind.epoch);
    const first = page.version;
    if (!first || (behind.hasLaterRows && first.epoch === behind.epoch)) return false;
    const edits = editsBetween(page.edits ?? "", behind.epoch, first.epoch);
    if (!edits || behind.removed?.some((seq) => !edits.removed.includes(seq))) return false;

    // The anchor is the newest row that no edit has touched. A backup that was restored within the epoch would have
    // lost it, or given its number to another row.
    const anchor = indexed.newestExcept(new Set([...edits.changed, ...edits.removed]));
    if (!anchor) return false;
    const limit = FIRST_PAGE_ROWS + (anchor.seq === newest.seq ? 0 : edits.changed.length);
    if (anchor.seq !== newest.seq) page = await stored.from(anchor.seq, limit);
    const known = page.rows.filter(({ seq }) => seq <= indexed.lastSeq);
    if (known[0]?.seq !== anchor.seq || known[0].stamp !== anchor.stamp) return false;
    if (!known.every(({ seq }) => indexed.holds(seq))) return false;
    // A restore also shows in an edited row that is not on the page: its number has gone to another domain.
    const knownSeqs = new Set(known.map(({ seq }) => seq));
    if (edits.changed.some((seq) => seq > anchor.seq && indexed.holds(seq) && !knownSeqs.has(seq)))
      return false;

    indexed.remove(edits.removed.filter((seq) => indexed.holds(seq)));
    await inSlices(replacing(indexed, known.slice(1)));
    const earlier = edits.changed.filter((seq) => seq < anchor.seq && indexed.holds(seq));
    for await (const rows of stored.at(earlier)) await inSlices(replacing(indexed, rows));
    this.noteRead(first, await appendPages(indexed, stored, { page, limit, known: known.length }));
    return true;
  }

  #asBehind(): Behind | undefined {
    const state = this.#state;
    if (state.name === "unread") return undefined;
    return state.name === "behind" ? state : { name: "behind", epoch: state.version.epoch };
  }
}
