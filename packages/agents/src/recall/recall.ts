import { type CaseMemoryStore, LIMITS, type Memory } from "@casemem/core";
import type { MemoryKind, RecalledItem } from "../adapter.js";
import { everyVersion, newestOfKinds } from "../stores.js";
import { asQuestion } from "../text.js";
import { type Exchange, Exchanges } from "./exchanges.js";
import { copyKey, FACT_KINDS, idOf, isBareReply, kindOf, roleOf, withoutCopies } from "./memories.js";
import { findMatches, heldBy, type RecallRequest } from "./search.js";
import { type Layout, type Line, Sheet } from "./sheet.js";

/** The most exchanges that are read at once, and how often. Matches beyond them come alone. */
const MOST_READS = 8;
const READ_ROUNDS = 2;
/** No line is shorter, so a budget holds at most this share of its size in lines. */
const SHORTEST_LINE = 20;
/** In a profile, one pasted document must not take the room of all else that the user said. */
const LONGEST_IN_PROFILE = 300;
/** What long matches must leave of the budget to a profile that needs it, since a correction may be only there. */
const PROFILE_SHARE = 1 / 3;

export function toItem(memory: Memory): RecalledItem {
  const { memoryId: source, text, createdAt, score = 0 } = memory;
  return { text, source, createdAt, role: roleOf(memory), kind: kindOf(memory), score };
}

/** One recall: finds the matches, completes their exchanges, and with `profile` fills what room is left. */
class Recall {
  readonly #store: CaseMemoryStore;
  readonly #request: RecallRequest;
  readonly #exchanges: Exchanges;
  readonly #isHeld: (memory: Memory) => boolean;

  constructor(store: CaseMemoryStore, request: RecallRequest) {
    this.#store = store;
    this.#request = request;
    this.#exchanges = new Exchanges(store);
    this.#isHeld = heldBy(request);
  }

  async fill(sheet: Sheet): Promise<void> {
    const [matches, history] = await Promise.all([
      findMatches(this.#store, this.#request),
      this.#request.profile ? this.#readHistory() : [],
    ]);
    for (const match of matches) this.#exchanges.noteVersion(match);
    const read = new Set<string>();
    for (let round = 0; round < READ_ROUNDS; round++) {
      const wanted = this.#linesFor(
        matches,
        (match) => !read.has(idOf(match)) && !this.#exchanges.knows(match),
      );
      const unread = wanted.unread.slice(0, MOST_READS);
      for (const match of unread) read.add(idOf(match));
      await this.#exchanges.readAround(unread, matches);
    }
    await this.#exchanges.readCurrent(this.#linesFor(matches).lines.map(({ exchange }) => exchange));
    const { lines } = this.#linesFor(matches);
    const { statements, exchanges } = this.#profileOf(history);
    const matched = new Set(lines.map(({ memory }) => idOf(memory)));
    const unmatched = statements.filter(({ memory }) => !matched.has(idOf(memory)));
    const needed = unmatched.reduce((sum, line) => sum + sheet.costOf(line, LONGEST_IN_PROFILE), 0);
    sheet.share(lines, Math.min(needed, this.#request.maxChars * PROFILE_SHARE));
    for (const line of statements) sheet.offer(line, LONGEST_IN_PROFILE);
    for (const line of statements) sheet.offer(line);
    for (const memories of exchanges) {
      // A reply means little without its question.
      if (!memories.every((memory) => roleOf(memory) !== "user" || sheet.has(memory))) continue;
      for (const memory of memories) sheet.offer(this.#line(memory));
    }
  }

  /** The first `topK` lines that the matches bring, keeping a place beside each message that is still to be read. */
  #linesFor(matches: Memory[], isUnread = (_match: Memory) => false): { lines: Line[]; unread: Memory[] } {
    const { topK } = this.#request;
    const lines = new Map<string, Line>();
    const unread: Memory[] = [];
    const asked = new Map<string, number>();
    let rank = 0;
    for (const match of matches) {
      if (lines.size + unread.length >= topK) break;
      if (lines.has(idOf(match))) continue;
      // A question that was asked again and again is shown with two of its answers at most.
      const opening = copyKey(this.#exchanges.of(match).memories[0] as Memory);
      asked.set(opening, (asked.get(opening) ?? 0) + 1);
      if ((asked.get(opening) as number) > 2 && opening.split(" ").length > 2) continue;
      rank++;
      if (isUnread(match)) unread.push(match);
      for (const memory of [match, ...this.#companionsOf(match)]) {
        if (lines.has(idOf(memory))) continue;
        lines.set(idOf(memory), this.#line(memory, match.score, weightAt(rank, memory)));
      }
    }
    return { lines: [...lines.values()].slice(0, topK), unread };
  }

  /** What a match cannot be understood without: its exchange, those of a piece with it, and its facts' new versions. */
  #companionsOf(match: Memory): Memory[] {
    const exchange = this.#exchanges.of(match);
    const { answers, next } = exchange;
    const isQuestion = /[?？]/.test(match.text);
    return [
      ...this.#exchanges.changesTo(exchange).flatMap((current) => current ?? []),
      ...openingsOf(exchange).filter((memory) => roleOf(memory) !== roleOf(match)),
      ...(next?.answers ? openingsOf(next) : []),
      ...(answers ? openingsOf(answers) : []),
    ].filter((memory) => this.#isWanted(memory) && (isQuestion || !isBareReply(memory)));
  }

  #isWanted(memory: Memory): boolean {
    const { kinds, own } = this.#request;
    const isInReach =
      own.caseId === undefined ||
      !this.#isOwn(memory) ||
      memory.domain !== own.domain ||
      memory.caseId === own.caseId;
    return isInReach && !this.#isHeld(memory) && (kinds?.includes(kindOf(memory) as MemoryKind) ?? true);
  }

  #isOwn({ entityId }: Memory): boolean {
    return this.#request.own.entityIds.includes(entityId);
  }

  #line(memory: Memory, score = 0, weight = 1): Line {
    const exchange = this.#exchanges.of(memory);
    const item = { ...toItem(memory), score };
    if (this.#exchanges.changesTo(exchange).length > 0) item.changed = true;
    if (!this.#isOwn(memory)) item.sharedBy = memory.entityId;
    return { item, memory, exchange, weight };
  }

  /** The user's newest memories, as many as could fit, then the current facts that are older than those. */
  async #readHistory(): Promise<Memory[]> {
    const { own, maxChars, kinds, earlier } = this.#request;
    const limit = Math.min(Math.ceil(maxChars / SHORTEST_LINE) + earlier.length, LIMITS.limit);
    const newest = await this.#store.query({ ...own, limit, ...everyVersion(this.#store) });
    this.#exchanges.add(newest);
    if (newest.length < limit) return newest;
    const until = new Date(+(newest.at(-1) as Memory).createdAt + 1);
    const factKinds = FACT_KINDS.filter((kind) => kinds?.includes(kind) ?? true);
    return [...newest, ...(await newestOfKinds(this.#store, { ...own, until, limit }, factKinds))];
  }

  /** The facts, then the user's words, and the exchanges that hold those words, each newest first. */
  #profileOf(history: Memory[]): { statements: Line[]; exchanges: Memory[][] } {
    const current = history.filter(
      (memory) => this.#isWanted(memory) && !(memory.supersededAt && !roleOf(memory)),
    );
    const facts = withoutCopies(current.filter((memory) => roleOf(memory) === undefined));
    const exchanges = new Map<string, Memory[]>();
    for (const message of current.filter(roleOf)) {
      const { memories, answers } = this.#exchanges.of(message);
      const key = [...(answers?.memories ?? []), ...memories].map(copyKey).join("\0");
      if (!exchanges.has(key))
        exchanges.set(
          key,
          memories.filter((memory) => this.#isWanted(memory)),
        );
    }
    const said = [...exchanges.values()].flat().filter((memory) => roleOf(memory) === "user");
    const statements = [...facts, ...said].map((memory) => this.#line(memory));
    return { statements, exchanges: [...exchanges.values()] };
  }
}

/** A long reply is of use only at some length, so the best get most of the room and the rest a glimpse. */
function weightAt(rank: number, memory: Memory): number {
  return roleOf(memory) === "assistant" ? 1 / rank ** 2 : 1 / rank;
}

/** The message and the reply, each by its first part. */
function openingsOf({ memories }: Exchange): Memory[] {
  return memories.filter((memory, at) => at === 0 || roleOf(memory) !== roleOf(memories[at - 1] as Memory));
}

/** The lines that answer the request. It makes a bounded number of queries, however long the history is. */
export async function recallSheet(
  store: CaseMemoryStore,
  request: RecallRequest,
  layout: Layout,
): Promise<Sheet> {
  const sheet = new Sheet(layout, asQuestion(request.message, 2000), request.maxChars);
  await new Recall(store, request).fill(sheet);
  return sheet;
}
