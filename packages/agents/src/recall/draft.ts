import type { Memory } from "@casemem/core";
import type { RecalledItem } from "../adapter.js";
import { quote } from "../text.js";
import type { History } from "./history.js";
import { idOf, toItem } from "./memories.js";
import { excerptOf, type Passage } from "./passages.js";
import type { Reach } from "./request.js";

/** How a list of items is written: a header, then a line for each, of its label and its quoted text. */
export interface Layout {
  header: string;
  label(item: RecalledItem): string;
}

/** Some passages of a memory. */
export interface Excerpt {
  memory: Memory;
  passages: Passage[];
  /** Its place among the items, lowest first. */
  rank: number;
  score: number;
}

/** A memory's one line, which has all the excerpts of it. */
interface Entry extends Excerpt {
  item: RecalledItem;
  label: string;
  /** The characters that it takes. */
  size: number;
}

/** The last step: lays passages out as a prompt, which never outgrows its budget. */
export class Draft {
  /** The characters that are left. */
  room: number;
  readonly #layout: Layout;
  readonly #history: History;
  readonly #own: Reach;
  readonly #entries = new Map<string, Entry>();

  constructor(layout: Layout, maxChars: number, history: History, own: Reach) {
    this.#layout = layout;
    this.#history = history;
    this.#own = own;
    this.room = maxChars - layout.header.length;
  }

  /** Best first. */
  get items(): RecalledItem[] {
    return [...this.#entries.values()].sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  }

  get memories(): Memory[] {
    return [...this.#entries.values()].map(({ memory }) => memory);
  }

  fits(excerpts: Excerpt[]): boolean {
    return excerpts.reduce((sum, excerpt) => sum + this.#grown(excerpt).cost, 0) <= this.room;
  }

  /** Adds the excerpt if that leaves `spare` characters, and says whether it is there. */
  add(excerpt: Excerpt, spare: number = 0): boolean {
    const free = Math.max(0, this.room - spare);
    const present = this.#entries.get(idOf(excerpt.memory))?.passages;
    // Most of what a full draft is offered is refused here, without being laid out.
    if (excerpt.passages.some((each) => each.text.length > free && !present?.includes(each))) return false;
    const { entry, cost } = this.#grown(excerpt);
    if (cost > free) return false;
    this.room -= cost;
    this.#entries.set(idOf(excerpt.memory), entry);
    return true;
  }

  /** Oldest first, so that a later statement is seen to follow the one that it corrects. It is empty with no items. */
  toString(): string {
    if (this.#entries.size === 0) return "";
    const entries = this.#history.inOrder([...this.#entries.values()]);
    return [this.#layout.header, ...entries.map(({ label, item }) => label + quote(item.text))].join("\n");
  }

  #grown({ memory, passages: added, ...place }: Excerpt): { entry: Entry; cost: number } {
    const old = this.#entries.get(idOf(memory));
    const passages = [...new Set([...(old?.passages ?? []), ...added])];
    const [rank, score] = [
      Math.min(place.rank, old?.rank ?? Infinity),
      Math.max(place.score, old?.score ?? 0),
    ];
    const item = { ...(old?.item ?? this.#itemOf(memory)), text: excerptOf(passages), score };
    const label = old?.label ?? this.#layout.label(item);
    const size = 1 + label.length + quote(item.text).length;
    return { entry: { memory, passages, rank, score, item, label, size }, cost: size - (old?.size ?? 0) };
  }

  #itemOf(memory: Memory): RecalledItem {
    const item = toItem(memory, this.#history.sourceOf(memory));
    if (this.#history.outdatedFactsOf(memory).length > 0) item.changed = true;
    if (!this.#own.entityIds.includes(memory.entityId)) item.sharedBy = memory.entityId;
    return item;
  }
}

/** Throws a `RangeError` for a zone that does not exist. */
export function dayIn(timeZone: string | undefined): (time: Date) => string {
  if (timeZone === undefined) return (time) => time.toISOString().slice(0, 10);
  // Swedish writes dates as ISO 8601 does.
  return new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short" }).format;
}

/** Who or what a line is from, with what the model must know to weigh it. */
export function originOf({ role, kind, tool, saidBy, sharedBy, changed }: RecalledItem): string {
  return [
    role ?? kind ?? "note",
    tool === undefined ? "" : ` ${quote(tool)}`,
    saidBy === undefined ? "" : `, as the ${saidBy} said`,
    sharedBy === undefined ? "" : ` (from ${quote(sharedBy)}, not this user)`,
    changed ? " (since changed)" : "",
  ].join("");
}
