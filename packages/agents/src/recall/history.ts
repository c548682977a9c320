import { compareUtf8, type Memory } from "@casemem/core";
import { factOf, type Wording } from "@casemem/core/internal";
import { copyKey, gistOf, idOf, roleOf } from "./memories.js";

const factKey = (memory: Memory): string => [memory.entityId, memory.domain, factOf(memory)].join("\0");
const sourceKey = ({ entityId, sourceId, memoryId }: Memory): string =>
  idOf({ entityId, memoryId: sourceId ?? memoryId });

/** What one recall has read, joined up into exchanges and versions of facts. */
export class History {
  readonly #wording: Wording;
  readonly #byId = new Map<string, Memory>();
  /** By a message's id: the ids of its neighbours in its thread. */
  readonly #previous = new Map<string, string>();
  readonly #next = new Map<string, string>();
  /** By id: `gathered.order`. */
  readonly #order = new Map<string, number>();
  /** Superseded facts, by the memory that they were drawn from. */
  readonly #superseded = new Map<string, Memory[]>();
  /** By fact. */
  readonly #current = new Map<string, Memory>();

  constructor(wording: Wording) {
    this.#wording = wording;
  }

  add(memories: Memory[]): void {
    for (const memory of memories) {
      const id = idOf(memory);
      const { previousId, order } = memory.gathered ?? {};
      if (order !== undefined) this.#order.set(id, order);
      if (previousId !== undefined) {
        const previous = idOf({ entityId: memory.entityId, memoryId: previousId });
        this.#previous.set(id, previous);
        this.#next.set(previous, id);
      }
      if (this.#byId.has(id)) continue;
      this.#byId.set(id, memory);
      if (!memory.supersededAt) this.#current.set(factKey(memory), memory);
      else
        this.#superseded.set(sourceKey(memory), [...(this.#superseded.get(sourceKey(memory)) ?? []), memory]);
    }
  }

  /** A user's message and what answered it, in order. Anything but a message stands alone. */
  exchangeOf(memory: Memory): Memory[] {
    const exchange = [memory];
    // The store may have changed between two reads, so a walk must not trust the links to end.
    const isNew = (other: Memory | undefined): other is Memory =>
      other !== undefined && !exchange.some((each) => each.memoryId === other.memoryId);
    for (let first = memory; roleOf(first) !== "user"; exchange.unshift(first)) {
      const before = this.#neighbour(this.#previous, first);
      if (!isNew(before)) break;
      first = before;
    }
    for (let after = this.#neighbour(this.#next, memory); isNew(after) && roleOf(after) !== "user"; ) {
      exchange.push(after);
      after = this.#neighbour(this.#next, after);
    }
    return exchange;
  }

  /** The exchanges that this one answers, and that answer it, as "Yes" does "Are you sure?". */
  continuationsOf(exchange: Memory[]): { before: Memory[]; after: Memory[] } {
    const [first, last] = [exchange[0], exchange.at(-1)] as [Memory, Memory];
    const [before, after] = [this.#neighbour(this.#previous, first), this.#neighbour(this.#next, last)];
    return {
      before: before && this.#areOfAPiece(before, first) ? this.exchangeOf(before) : [],
      after: after && this.#areOfAPiece(last, after) ? this.exchangeOf(after) : [],
    };
  }

  /** Equal for two memories that say the same. "Yes please" says the same only in answer to the same offer. */
  sayingOf(memory: Memory): string {
    const before = this.#neighbour(this.#previous, memory);
    const isAnswer = before && this.#areOfAPiece(before, memory);
    return isAnswer ? `${copyKey(before)}\0${copyKey(memory)}` : copyKey(memory);
  }

  /** Oldest first. Within one instant, exchanges stay together and come in the order of their writing. */
  inOrder<T extends { memory: Memory }>(lines: T[]): T[] {
    const placed = lines.map((line) => {
      const exchange = this.exchangeOf(line.memory);
      const first = exchange[0] as Memory;
      const order = this.#order.get(idOf(first)) ?? Number.MAX_SAFE_INTEGER;
      return { line, first, order, place: exchange.indexOf(line.memory) };
    });
    placed.sort(
      (a, b) =>
        +a.line.memory.createdAt - +b.line.memory.createdAt ||
        a.order - b.order ||
        compareUtf8(a.first.memoryId, b.first.memoryId) ||
        a.place - b.place,
    );
    return placed.map(({ line }) => line);
  }

  /** The message that a fact was drawn from, if it was read. Of one that has versions, the current one comes first. */
  sourceOf(fact: Memory): Memory | undefined {
    if (fact.sourceId === undefined) return undefined;
    return this.currentVersionOf({ ...fact, factId: fact.sourceId }) ?? this.#byId.get(sourceKey(fact));
  }

  currentVersionOf(fact: Memory): Memory | undefined {
    return this.#current.get(factKey(fact));
  }

  /** The facts of the memory's exchange that have a newer version. One that was only said again has not changed. */
  outdatedFactsOf(memory: Memory): Memory[] {
    if (this.#superseded.size === 0) return [];
    return this.exchangeOf(memory)
      .flatMap((each) => this.#superseded.get(idOf(each)) ?? [])
      .filter((fact) => gistOf(this.currentVersionOf(fact)?.text ?? "") !== gistOf(fact.text));
  }

  /** What those facts have become, as far as that was read. */
  newVersionsFor(memory: Memory): Memory[] {
    return this.outdatedFactsOf(memory).flatMap((fact) => this.currentVersionOf(fact) ?? []);
  }

  #neighbour(links: Map<string, string>, memory: Memory): Memory | undefined {
    return this.#byId.get(links.get(idOf(memory)) ?? "");
  }

  #areOfAPiece(reply: Memory, message: Memory): boolean {
    if (roleOf(reply) !== "assistant" || roleOf(message) !== "user") return false;
    return this.#wording.continues(reply.text, message.text);
  }
}
