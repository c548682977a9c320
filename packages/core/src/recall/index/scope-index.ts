import type { IndexRow, RowRef } from "../../spi/port.js";
import { salienceKey } from "../../spi/records.js";
import { ANALYZERS } from "../languages/index.js";
import { partitionPoint } from "../sorted.js";
import { Statements } from "../statements/statements.js";
import type { Analyzer } from "../text/analyzer.js";
import { ROLES, roleTraits } from "../text/traits.js";
import { roundVector } from "../vectors/records.js";
import { Vectors } from "../vectors/vectors.js";
import { bytesOf, NONE, resized, withSlack } from "./arrays.js";
import { Cases } from "./cases.js";
import { Facts } from "./facts.js";
import { NeighbourOverlap } from "./neighbour-overlap.js";
import { Postings } from "./postings.js";
import { SlotAttributes } from "./slot-attributes.js";
import { SlotTerms } from "./slot-terms.js";
import { SpokenDates } from "./spoken-dates.js";
import { Tally } from "./tally.js";
import { STEP_CHARACTERS, TextReader } from "./text-reader.js";
import { Turns } from "./turns.js";

const REMOVED = 0;
const LIVE = 1;
const EXPIRED = 2;

/** The objects, maps and cache entry around the arrays. */
const FIXED_BYTES = 2_500;
const MAP_ENTRY_BYTES = 64;

/** What only some queries need, and an index keeps only once one has asked. */
export interface Extras {
  attributes?: boolean;
  statements?: boolean;
}

interface Part {
  readonly bytes: number;
  resize(slots: number): void;
}

/**
 * The searchable form of one scope: a slot per memory, in write order, and no text.
 * Every figure that ranking reads is a whole number that depends only on the live memories,
 * so an index that was changed in place scores exactly as one built afresh.
 */
export class ScopeIndex {
  readonly postings: Postings = new Postings();
  readonly cases: Cases = new Cases();
  readonly slotTerms: SlotTerms = new SlotTerms();
  readonly overlap: NeighbourOverlap = new NeighbourOverlap(this.cases, this.slotTerms);
  readonly turns: Turns = new Turns(this);
  readonly facts: Facts = new Facts();
  readonly spokenDates: SpokenDates = new SpokenDates();
  /** Empty unless the index has been asked to `gather`. */
  readonly statements: Statements = new Statements();
  /** By term: how many memories have it as their speaker. */
  readonly speakers: Map<number, number> = new Map();
  /** Those that the current embedder made. */
  readonly vectors: Vectors = new Vectors();
  /** Only in an index that has been asked to filter by them. */
  readonly attributes: SlotAttributes | undefined;
  /** False for a pool of entities, in which no memory can be said to have come first. */
  isInWriteOrder = true;
  slots = 0;
  liveCount = 0;
  totalLength = 0;
  /** How many memories are known to be a user's or an assistant's. */
  withRole = 0;
  /** By the id of a language: how many memories were read in it. */
  readonly inLanguage: number[] = ANALYZERS.map(() => 0);

  // By slot.
  seqs: Float64Array = new Float64Array(0);
  stamps: Float64Array = new Float64Array(0);
  createdAt: Float64Array = new Float64Array(0);
  salience: Float64Array = new Float64Array(0);
  lengths: Int32Array = new Int32Array(0);
  labels: Int32Array = new Int32Array(0);
  traits: Uint8Array = new Uint8Array(0);
  languages: Uint8Array = new Uint8Array(0);
  #expiresAt = new Float64Array(0);
  #states = new Uint8Array(0);

  #nextExpiry = Infinity;
  #lastExpiry = -Infinity;
  #removals = 0;
  #reader: TextReader | undefined;
  #ahead: { reader: TextReader; tally: Tally } | undefined;
  readonly #parts: Part[] = [this.postings, this.cases, this.slotTerms, this.overlap, this.turns, this.facts];
  readonly #extras: Extras;
  readonly #language: Analyzer | undefined;
  readonly #embedderId: string | undefined;

  /** With no language, each memory is read in its own. */
  constructor(language: Analyzer | undefined, embedderId?: string, extras: Extras = {}) {
    this.#extras = extras;
    if (extras.attributes) this.attributes = new SlotAttributes();
    if (extras.statements) this.#parts.push(this.statements);
    this.#language = language;
    this.#embedderId = embedderId;
  }

  get bytes(): number {
    const parts = this.#parts.reduce((sum, { bytes }) => sum + bytes, this.attributes?.bytes ?? 0);
    const columns = bytesOf(
      this.seqs,
      this.stamps,
      this.createdAt,
      this.salience,
      this.lengths,
      this.labels,
      this.traits,
      this.languages,
      this.#expiresAt,
      this.#states,
    );
    return (
      FIXED_BYTES +
      parts +
      columns +
      this.vectors.bytes +
      this.spokenDates.bytes +
      this.speakers.size * MAP_ENTRY_BYTES
    );
  }

  get lastSeq(): number {
    return this.seqs[this.slots - 1] ?? 0;
  }

  /** The last row that the backend still has, expired or not, leaving out `seqs`. */
  newestExcept(seqs: ReadonlySet<number>): RowRef | undefined {
    let slot = this.slots - 1;
    while (slot >= 0 && (this.#states[slot] === REMOVED || seqs.has(this.seqs[slot]!))) slot--;
    return slot < 0 ? undefined : { seq: this.seqs[slot]!, stamp: this.stamps[slot]! };
  }

  /** Whether it has that row, expired or not. */
  holds(seq: number): boolean {
    const slot = this.#slotOf(seq);
    return slot !== NONE && this.#states[slot] !== REMOVED;
  }

  /** False once the clock has gone back past an expiry, or removals have left more holes than memories. */
  isUsableAt(now: number): boolean {
    return now >= this.#lastExpiry && this.#removals <= Math.max(1_000, this.liveCount);
  }

  isLive(slot: number): boolean {
    return this.#states[slot] === LIVE;
  }

  append(row: IndexRow): void {
    if (this.slots === this.seqs.length) this.#resize(Math.ceil(this.slots * 1.5) + 16);
    this.#fill(this.slots++, row);
  }

  /** Reads a long text in steps, which leave the index as it is. Then it calls `add`, which must add that text's row alone. */
  *readingAhead(text: string, add: () => void): Generator<void> {
    if (text.length > STEP_CHARACTERS) {
      const tally = new Tally();
      const reader = new TextReader(this.#language, tally);
      yield* reader.readInSteps(text);
      this.#ahead = { reader, tally };
    }
    try {
      add();
    } finally {
      this.#ahead = undefined;
    }
    yield;
  }

  /** Says that the newest slot does not directly follow the one before it in its case. No row may be removed after that. */
  cutBefore(slot: number): void {
    const { previous, next } = this.cases;
    next[previous[slot]!] = previous[slot] = NONE;
    this.overlap.recount(slot);
    this.turns.recount(slot);
  }

  /** Rows that the index has not reached yet are passed over, here and in `remove`. */
  replace(rows: IndexRow[]): void {
    this.remove(rows.map(({ seq }) => seq));
    for (const row of rows) {
      const slot = this.#slotOf(row.seq);
      if (slot !== NONE) this.#fill(slot, row);
    }
  }

  remove(seqs: number[]): void {
    const slots = seqs.map((seq) => this.#slotOf(seq)).filter((slot) => slot !== NONE);
    this.#removals += slots.length;
    this.#retire(slots, REMOVED);
  }

  expire(now: number): void {
    if (now < this.#nextExpiry) return;
    const due: number[] = [];
    this.#nextExpiry = Infinity;
    for (let slot = 0; slot < this.slots; slot++) {
      if (this.#states[slot] !== LIVE) continue;
      const expiresAt = this.#expiresAt[slot]!;
      if (expiresAt > now) {
        this.#nextExpiry = Math.min(this.#nextExpiry, expiresAt);
      } else {
        this.#lastExpiry = Math.max(this.#lastExpiry, expiresAt);
        due.push(slot);
      }
    }
    this.#retire(due, EXPIRED);
  }

  /** Ends a run of additions, and lets go of the words that it read. */
  settle(): void {
    this.#reader = undefined;
  }

  /** Gives back the room that a build has left unused. Yields where it can pause, unusable until it ends. */
  *compact(): Generator<void> {
    yield* this.postings.compact();
    yield;
    this.slotTerms.compact();
    this.vectors.compact(this.slots);
    yield;
    this.#resize(withSlack(this.slots));
  }

  #fill(slot: number, row: IndexRow): void {
    this.#reader ??= new TextReader(this.#language, this.postings);
    if (this.#ahead) this.#ahead.reader.handOver(this.#ahead.tally, this.postings, slot);
    else this.#reader.read(row.text, slot);
    const { entries, entryCount, length, traits, label, language, datesFrom, datesTo } =
      this.#ahead?.reader ?? this.#reader;
    this.slotTerms.set(slot, entries, entryCount, this.postings.terms.span);
    this.cases.link(slot, row.caseId, length);
    this.overlap.recount(slot);

    this.seqs[slot] = row.seq;
    this.stamps[slot] = row.stamp;
    this.createdAt[slot] = row.createdAt;
    this.salience[slot] = salienceKey(row.importance, row.createdAt);
    this.lengths[slot] = length;
    this.labels[slot] = label;
    this.languages[slot] = language.id;
    this.traits[slot] = traits | roleTraits(row.attributes);
    if (this.#extras.statements) this.statements.set(slot, row, this.traits[slot]!, language);
    this.#expiresAt[slot] = row.expiresAt ?? Infinity;
    this.#nextExpiry = Math.min(this.#nextExpiry, row.expiresAt ?? Infinity);
    this.#states[slot] = LIVE;
    this.#count(slot, 1);
    this.turns.recount(slot);
    this.turns.recount(this.cases.next[slot]!);
    this.facts.add(slot, row);
    if (datesTo > 0) this.spokenDates.add(slot, row.text, datesFrom, datesTo, language.cues);
    this.attributes?.set(slot, row.attributes);
    const { embedding, rounded } = row;
    if (rounded && rounded.id === this.#embedderId) this.vectors.add(slot, rounded);
    else if (embedding && embedding.id === this.#embedderId)
      this.vectors.add(slot, roundVector(embedding.vector));
  }

  #retire(slots: number[], state: typeof REMOVED | typeof EXPIRED): void {
    this.settle();
    const termIds = new Set<number>();
    for (const slot of slots) {
      const wasLive = this.#states[slot] === LIVE;
      this.#states[slot] = state;
      if (!wasLive) continue;
      for (const termId of this.slotTerms.termIds(slot)) termIds.add(termId);
      this.slotTerms.clear(slot);
      this.cases.unlink(slot, this.lengths[slot]!);
      this.overlap.forget(slot);
      this.overlap.recount(this.cases.next[slot]!);
      this.turns.forget(slot);
      this.turns.recount(this.cases.next[slot]!);
      this.facts.remove(slot);
      this.spokenDates.remove(slot);
      this.attributes?.clear(slot);
      this.#count(slot, -1);
      this.vectors.remove(slot);
    }
    for (const termId of termIds) this.postings.sweep(termId, this.#states, LIVE);
  }

  #count(slot: number, change: 1 | -1): void {
    this.liveCount += change;
    this.inLanguage[this.languages[slot]!]! += change;
    this.totalLength += change * this.lengths[slot]!;
    if (this.traits[slot]! & ROLES) this.withRole += change;
    const label = this.labels[slot]!;
    if (label === NONE) return;
    const spoken = (this.speakers.get(label) ?? 0) + change;
    if (spoken === 0) this.speakers.delete(label);
    else this.speakers.set(label, spoken);
  }

  #slotOf(seq: number): number {
    const slot = partitionPoint(this.slots, (i) => this.seqs[i]! < seq);
    return slot < this.slots && this.seqs[slot] === seq ? slot : NONE;
  }

  #resize(slots: number): void {
    this.seqs = resized(this.seqs, slots);
    this.stamps = resized(this.stamps, slots);
    this.createdAt = resized(this.createdAt, slots);
    this.salience = resized(this.salience, slots);
    this.lengths = resized(this.lengths, slots);
    this.labels = resized(this.labels, slots);
    this.traits = resized(this.traits, slots);
    this.languages = resized(this.languages, slots);
    this.#expiresAt = resized(this.#expiresAt, slots);
    this.#states = resized(this.#states, slots);
    for (const part of this.#parts) part.resize(slots);
    this.attributes?.resize(slots);
  }
}
