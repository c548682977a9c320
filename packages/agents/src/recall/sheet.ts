import { compareUtf8, type Memory } from "@casemem/core";
import type { RecalledItem } from "../adapter.js";
import { excerpt, focusWords, quote } from "./excerpt.js";
import type { Exchange } from "./exchanges.js";
import { idOf } from "./memories.js";

/** An item is dropped rather than cut shorter than this, unless it is the only one. */
const SHORTEST_EXCERPT = 60;
const SHORTEST_ONLY_EXCERPT = 20;

/** How a list of items is written: a header, then a line for each, of its label and its quoted text. */
export interface Layout {
  header: string;
  label(item: RecalledItem): string;
}

export interface Line {
  item: RecalledItem;
  memory: Memory;
  exchange: Exchange;
  /** Its claim on the room, where texts must be cut. */
  weight: number;
}

/** The lines of a prompt, which never outgrow its budget. */
export class Sheet {
  readonly #layout: Layout;
  readonly #words: string[];
  readonly #lines = new Map<string, Line>();
  #room: number;

  constructor(layout: Layout, question: string, maxChars: number) {
    this.#layout = layout;
    this.#words = focusWords(question);
    this.#room = maxChars - layout.header.length;
  }

  /** In the order in which they were added. */
  get items(): RecalledItem[] {
    return [...this.#lines.values()].map(({ item }) => item);
  }

  get memories(): Memory[] {
    return [...this.#lines.values()].map(({ memory }) => memory);
  }

  has(memory: Memory): boolean {
    return this.#lines.has(idOf(memory));
  }

  /** Adds as many of the lines as fit. Short ones stay whole, and long ones share what is left, less `spare`. */
  share(lines: Line[], spare: number = 0): void {
    const kept: { line: Line; size: number; least: number }[] = [];
    let reserved = 0;
    for (const line of lines) {
      const size = quote(line.memory.text).length;
      const free = this.#room - reserved - this.#overhead(line);
      const least = Math.min(size, kept.length > 0 ? SHORTEST_EXCERPT : SHORTEST_ONLY_EXCERPT);
      if (least > free) break;
      this.#room -= this.#overhead(line);
      reserved += least;
      kept.push({ line, size, least });
      this.#lines.set(idOf(line.memory), line);
    }
    let weights = kept.reduce((sum, { line }) => sum + line.weight, 0);
    const need = ({ line, size, least }: (typeof kept)[number]): number => (size - least) / line.weight;
    for (const { line, least } of kept.sort((a, b) => need(a) - need(b))) {
      const extra = Math.floor((Math.max(0, this.#room - reserved - spare) * line.weight) / weights);
      line.item.text = excerpt(line.memory.text, this.#words, least + extra);
      this.#room -= quote(line.item.text).length;
      reserved -= least;
      weights -= line.weight;
    }
  }

  /** The room that the line takes, cut to `longest` characters. */
  costOf(line: Line, longest: number): number {
    return this.#overhead(line) + Math.min(quote(line.memory.text.slice(0, longest)).length, longest);
  }

  /** Adds the line if it fits, cut to `longest` characters. One that is there already grows to that if it can. */
  offer(line: Line, longest: number = Infinity): void {
    const present = this.#lines.get(idOf(line.memory));
    const freed = present ? quote(present.item.text).length : -this.#overhead(line);
    if (Math.min(line.memory.text.length, longest) > this.#room + freed) return;
    const text = excerpt(line.memory.text, present ? this.#words : [], longest);
    const cost = quote(text).length - freed;
    if (cost <= 0 || cost > this.#room) return;
    this.#room -= cost;
    (present ?? line).item.text = text;
    this.#lines.set(idOf(line.memory), present ?? line);
  }

  /** Oldest first, so that a later statement is seen to follow the one that it corrects. */
  toString(): string {
    const lines = [...this.#lines.values()].sort(inTimeOrder);
    return [
      this.#layout.header,
      ...lines.map(({ item }) => this.#layout.label(item) + quote(item.text)),
    ].join("\n");
  }

  #overhead({ item }: Line): number {
    return this.#layout.label(item).length + 1;
  }
}

/** Exchanges stay together. Within one instant, the ids that a store makes rise with each write. */
function inTimeOrder(a: Line, b: Line): number {
  const [first, second] = [a, b].map(({ exchange }) => exchange.memories[0]) as [Memory, Memory];
  const placeOf = ({ exchange, memory }: Line): number =>
    exchange.memories.findIndex(({ memoryId }) => memoryId === memory.memoryId);
  return (
    +first.createdAt - +second.createdAt ||
    compareUtf8(first.memoryId, second.memoryId) ||
    placeOf(a) - placeOf(b)
  );
}

/** Throws a `RangeError` for a zone that does not exist. */
export function dayIn(timeZone: string | undefined): (time: Date) => string {
  if (timeZone === undefined) return (time) => time.toISOString().slice(0, 10);
  // Swedish writes dates as ISO 8601 does.
  return new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short" }).format;
}

/** Who or what a line is from, with what the model must know to weigh it. */
export function originOf({ role, kind, sharedBy, changed }: RecalledItem): string {
  const shared = sharedBy === undefined ? "" : ` (from ${quote(sharedBy)}, not this user)`;
  return `${role ?? kind ?? "note"}${shared}${changed ? " (since changed)" : ""}`;
}
