import { type CaseMemoryStore, isMemoryError, type JsonValue, type Memory, redactError } from "@casemem/core";
import { factOf } from "@casemem/core/internal";
import type { MemoryKind, MemoryScope, MemoryTurn, SaveContext, SaveReceipt } from "../adapter.js";
import { FACT_KINDS } from "../recall/memories.js";
import { findById, newestOfKinds, queryKinds } from "../stores.js";
import { holdsQuote } from "../text.js";
import { ERASED, type Note, type TurnWriter } from "../turn-writer.js";

export interface ExtractedFact {
  text: string;
  /** Defaults to `"fact"`. */
  kind?: MemoryKind;
  importance?: number;
  metadata?: Record<string, JsonValue>;
  /** Facts that share it are versions of one, and only the latest is recalled. Needs the capability `history`. */
  factId?: string;
  /** Words of the turn that the fact rests on. The message that holds them is its source; by default, the first. */
  quote?: string;
}

export interface ExtractContext {
  /** The user's current facts: those that match their message, then the newest. Waits for earlier turns' facts. */
  relatedFacts(): Promise<{ factId: string; text: string }[]>;
  /** Lets a chat's reply end without waiting for these facts. Call it before the first `await`. */
  defer(): void;
  /** Reports a fact that was left out, as a failed receipt. The reason must not quote the turn. */
  reject(reason: string): void;
}

export type Extractor = (
  turn: MemoryTurn,
  scope: MemoryScope,
  context?: ExtractContext,
) => ExtractedFact[] | undefined | Promise<ExtractedFact[] | undefined>;

/** A turn whose messages are in the store. */
export interface SavedTurn {
  turn: MemoryTurn;
  scope: MemoryScope;
  writer: TurnWriter;
  messages: { memoryId: string; text: string }[];
}

const MATCHING_FACTS = 20;
/** "I moved to Porto" shares no word with "Lives in Lyon", so the newest facts are shown too. */
const NEWEST_FACTS = 20;

/** Draws facts from saved turns, and stores them with their source. */
export class Extraction {
  readonly #store: CaseMemoryStore;
  readonly #extract: Extractor;
  readonly #acrossThreads: boolean;
  /** By user: settles once every extraction begun so far has. */
  readonly #underWay = new Map<string, Promise<unknown>>();

  constructor(store: CaseMemoryStore, extract: Extractor, acrossThreads: boolean) {
    this.#store = store;
    this.#extract = extract;
    this.#acrossThreads = acrossThreads;
  }

  /** Never rejects. Unless `extract` asks to be deferred it is waited for, as its caller may close the store next. */
  async run(saved: SavedTurn, defer: SaveContext["defer"]): Promise<SaveReceipt[]> {
    const user = `${saved.writer.where.tenantId}\0${saved.writer.where.entityId}`;
    const earlier = this.#underWay.get(user);
    const rejections: SaveReceipt[] = [];
    let isDeferred = false;
    const context: ExtractContext = {
      defer: () => {
        isDeferred = true;
      },
      relatedFacts: () => Promise.resolve(earlier).then(() => this.#relatedFacts(saved)),
      reject: (reason) => void rejections.push({ ok: false, error: `A fact was left out: ${reason}` }),
    };
    const facts = (async () => (await this.#extract(saved.turn, saved.scope, context)) ?? [])();
    const receipts = facts
      .then((found) => this.#write(saved, found))
      .catch((error) => [failure(error)])
      .then((written) => [...written, ...rejections]);
    const all = Promise.all([earlier, receipts]).then(() => {
      if (this.#underWay.get(user) === all) this.#underWay.delete(user);
    });
    this.#underWay.set(user, all);
    if (!isDeferred || defer === undefined) return receipts;
    defer(receipts);
    return [];
  }

  async #relatedFacts({ turn, writer }: SavedTurn): Promise<{ factId: string; text: string }[]> {
    const { tenantId, entityId, domain, caseId } = writer.where;
    const own = { tenantId, entityIds: [entityId], domain, caseId: this.#acrossThreads ? undefined : caseId };
    const found = await writer.act(() =>
      Promise.all([
        queryKinds(this.#store, { ...own, question: turn.user, limit: MATCHING_FACTS }, FACT_KINDS),
        newestOfKinds(this.#store, { ...own, limit: NEWEST_FACTS }, FACT_KINDS),
      ]),
    );
    const texts = new Map(found.flat().map((fact) => [factOf(fact), fact.text]));
    return [...texts].map(([factId, text]) => ({ factId, text }));
  }

  async #write({ writer, messages }: SavedTurn, facts: ExtractedFact[]): Promise<SaveReceipt[]> {
    const { capabilities } = this.#store;
    const sources = new Map<string, Memory | undefined>();
    const notes: Note[] = [];
    for (const { text, kind = "fact", importance, metadata, factId, quote = "" } of facts) {
      const quoted = messages.find((message) => holdsQuote(message.text, quote));
      const sourceId = (quoted ?? messages[0])?.memoryId;
      if (sourceId !== undefined && capabilities.has("scan") && !sources.has(sourceId))
        sources.set(
          sourceId,
          await writer.act(() => findById(this.#store, { ...writer.where, memoryId: sourceId })),
        );
      const source = sources.get(sourceId ?? "");
      const isGone = source === undefined && sources.has(sourceId ?? "");
      const isRedacted = source && quoted && !holdsQuote(source.text, quote);
      if (isGone || isRedacted) continue;
      notes.push({
        text,
        importance,
        attributes: { kind, ...(metadata && { metadata }) },
        ...(source && { createdAt: source.createdAt, expiresAt: source.expiresAt }),
        ...(capabilities.has("history") && { factId, sourceId }),
      });
    }
    const written = notes.length > 0 ? [await writer.write(notes)] : [];
    return notes.length < facts.length ? [...written, { ...ERASED }] : written;
  }
}

function failure(error: unknown): SaveReceipt {
  // A fact has no id of its own to clash, so its source went between the read and the write.
  if (isMemoryError(error, "CONFLICT")) return { ...ERASED };
  // An extractor's own message may quote the turn.
  const reason = isMemoryError(error) ? error.message : `extract threw ${redactError(error).name}.`;
  return { ok: false, error: `The turn was saved without its facts: ${reason}` };
}
