import type { CaseMemoryStore, Memory } from "@casemem/core";
import { factOf } from "@casemem/core/internal";
import { everyVersion } from "../stores.js";
import { mayBePart } from "../text.js";
import { continues } from "./follow-up.js";
import { gistOf, idOf, roleOf } from "./memories.js";

/** A user's message with its reply, or any other memory alone. */
export interface Exchange {
  memories: Memory[];
  /** The one that follows it in its thread, if that was read. */
  next?: Exchange;
  /** The one before it, if this is of a piece with that one's reply, as a "Yes" is. */
  answers?: Exchange;
}

/** How far around a message its exchange is looked for. `save` gives both messages one time, and an import may not. */
const NEARBY_MS = 300_000;
const NEARBY_LIMIT = 30;
/** For a thread so busy that those leave the message out. */
const INSTANT_LIMIT = 200;
/** The most facts whose current version one recall looks up. */
const MOST_LOOKUPS = 8;

function joins(last: Memory, memory: Memory): boolean {
  if (roleOf(last) !== roleOf(memory)) return roleOf(memory) === "assistant";
  return mayBePart(last.text) && +last.createdAt === +memory.createdAt;
}

const threadOf = ({ entityId, domain, caseId }: Memory): string => JSON.stringify([entityId, domain, caseId]);
const instantOf = (memory: Memory): string => threadOf(memory) + +memory.createdAt;

/** What one recall has read of the history, as exchanges and versions of facts. */
export class Exchanges {
  readonly #store: CaseMemoryStore;
  readonly #byMemory = new Map<string, Exchange>();
  /** Superseded facts, by the memory that they were drawn from. */
  readonly #superseded = new Map<string, Memory[]>();
  /** By fact. */
  readonly #current = new Map<string, Memory>();

  constructor(store: CaseMemoryStore) {
    this.#store = store;
  }

  /** Takes a query's result, newest first, with no message of a thread left out between two others. */
  add(page: Memory[]): void {
    const open = new Map<string, Exchange>();
    for (const memory of page.toReversed()) {
      this.noteVersion(memory);
      if (roleOf(memory) === undefined) continue;
      const before = open.get(threadOf(memory));
      const last = before?.memories.at(-1);
      const exchange = before && last && joins(last, memory) ? before : { memories: [] as Memory[] };
      exchange.memories.push(memory);
      if (before && last && before !== exchange) {
        before.next = exchange;
        if (roleOf(last) === "assistant" && continues(last.text, memory.text)) exchange.answers = before;
      }
      open.set(threadOf(memory), exchange);
      this.#keepFuller(memory, exchange);
    }
  }

  /** Pages overlap, and each may cut an exchange at its edge. */
  #keepFuller(memory: Memory, exchange: Exchange): void {
    const known = this.#byMemory.get(idOf(memory));
    if (!known?.next || known.memories.length < 2) this.#byMemory.set(idOf(memory), exchange);
  }

  noteVersion(memory: Memory): void {
    if (!memory.supersededAt) this.#current.set(factKey(memory), memory);
    else {
      const source = idOf({ ...memory, memoryId: memory.sourceId ?? memory.memoryId });
      this.#superseded.set(source, [...(this.#superseded.get(source) ?? []), memory]);
    }
  }

  of(memory: Memory): Exchange {
    return this.#byMemory.get(idOf(memory)) ?? { memories: [memory] };
  }

  /** Whether there is no more to read for it. */
  knows(memory: Memory): boolean {
    return roleOf(memory) === undefined || this.of(memory).memories.length > 1;
  }

  /** Reads the threads around the messages, side by side. A service lists a whole scope for that, so it is not asked. */
  async readAround(messages: Memory[], matches: Memory[]): Promise<void> {
    const instants = [...new Map(messages.map((message) => [instantOf(message), message])).values()];
    const pages = await Promise.all(
      instants.map((message) =>
        this.#store.capabilities.has("scan") ? this.#nearby(message) : sameInstant(message, matches),
      ),
    );
    for (const page of pages) this.add(page);
  }

  async #nearby(message: Memory): Promise<Memory[]> {
    const { tenantId, entityId, domain, caseId, createdAt } = message;
    const read = (reach: number, limit: number): Promise<Memory[]> =>
      this.#store.query({
        ...{ tenantId, entityIds: [entityId], domain, caseId, limit, ...everyVersion(this.#store) },
        since: new Date(+createdAt - reach),
        until: new Date(+createdAt + reach + 1),
      });
    const page = await read(NEARBY_MS, NEARBY_LIMIT);
    const isCut = page.length === NEARBY_LIMIT && (page.at(-1) as Memory).createdAt >= createdAt;
    return isCut ? read(0, INSTANT_LIMIT) : page;
  }

  /** Looks up what has become of the superseded facts of the exchanges. */
  async readCurrent(exchanges: Exchange[]): Promise<void> {
    const facts = new Map(
      exchanges.flatMap((each) => this.#supersededIn(each)).map((fact) => [factKey(fact), fact]),
    );
    const unknown = [...facts.values()].filter((fact) => !this.#current.has(factKey(fact)));
    const found = await Promise.all(
      unknown
        .slice(0, MOST_LOOKUPS)
        .map(({ tenantId, entityId, domain, ...fact }) =>
          this.#store.query({ tenantId, entityIds: [entityId], domain, factId: factOf(fact), limit: 1 }),
        ),
    );
    for (const current of found.flat()) this.noteVersion(current);
  }

  /** For each fact of the exchange that has changed, its current version if known. A fact that was only repeated has not. */
  changesTo(exchange: Exchange): (Memory | undefined)[] {
    return this.#supersededIn(exchange).flatMap((fact) => {
      const current = this.#current.get(factKey(fact));
      return current && gistOf(current.text) === gistOf(fact.text) ? [] : [current];
    });
  }

  #supersededIn({ memories }: Exchange): Memory[] {
    return memories.flatMap((memory) => this.#superseded.get(idOf(memory)) ?? []);
  }
}

function factKey(memory: Memory): string {
  return [memory.entityId, memory.domain, factOf(memory)].join("\0");
}

/** The matches that were saved with the message, as a page: the reply first. */
function sameInstant(message: Memory, matches: Memory[]): Memory[] {
  const saved = matches.filter((match) => roleOf(match) && instantOf(match) === instantOf(message));
  return saved.sort((a, b) => Number(roleOf(a) === "user") - Number(roleOf(b) === "user"));
}
