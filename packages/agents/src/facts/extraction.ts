import { type CaseMemoryStore, isMemoryError, type JsonValue, type Memory, redactError } from "@casemem/core";
import { factOf } from "@casemem/core/internal";
import type { MemoryKind, MemoryScope, MemoryTurn, SaveContext, SaveReceipt } from "../adapter.js";
import { findById } from "../stores.js";
import { holdsQuote } from "../text.js";
import type { SavedMessage } from "../turn-messages.js";
import { ERASED, type Note, type TurnWriter } from "../turn-writer.js";
import { mayAgree, questionBefore } from "./agreement.js";
import { closestTo, groundsOf } from "./grounds.js";
import { relatedFacts } from "./related.js";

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
  /** Up to 100 of the user's current facts, first those that the turn may change. Waits for earlier turns' facts. */
  relatedFacts(): Promise<{ factId: string; text: string }[]>;
  /** The assistant's question before the turn, if the user's message answers it and is no refusal. A fact may quote it. */
  agreedTo(): Promise<string | undefined>;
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
  messages: SavedMessage[];
  /** Which of the user's facts it may replace. By default, any. */
  mayChange?: (fact: Memory) => boolean;
}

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
    let asked: Promise<SavedMessage | undefined> | undefined;
    const question = async (): Promise<string | undefined> => {
      if (mayAgree(saved.turn.user)) asked ??= questionBefore(this.#store, saved.writer, saved.messages);
      return (await asked)?.text;
    };
    const context: ExtractContext = {
      defer: () => {
        isDeferred = true;
      },
      relatedFacts: () =>
        Promise.all([question(), earlier]).then(([text]) => this.#relatedFacts(saved, text)),
      agreedTo: question,
      reject: (reason) => void rejections.push({ ok: false, error: `A fact was left out: ${reason}` }),
    };
    // A tool's result may be a stranger's text, so no extractor sees it.
    const { tools: _tools, ...said } = saved.turn;
    const facts = (async () => (await this.#extract(said, saved.scope, context)) ?? [])();
    const receipts = facts
      .then(async (found) => this.#write(saved, await asked, found))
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

  async #relatedFacts(
    { turn, writer, mayChange }: SavedTurn,
    question?: string,
  ): Promise<{ factId: string; text: string }[]> {
    const { tenantId, entityId, domain, caseId } = writer.where;
    const own = { tenantId, entityIds: [entityId], domain, caseId: this.#acrossThreads ? undefined : caseId };
    const message = question === undefined ? turn.user : `${question}\n${turn.user}`;
    const facts = await writer.act(() => relatedFacts(this.#store, own, message, mayChange));
    return facts.map((fact) => ({ factId: factOf(fact), text: fact.text }));
  }

  async #write(
    { writer, messages }: SavedTurn,
    question: SavedMessage | undefined,
    facts: ExtractedFact[],
  ): Promise<SaveReceipt[]> {
    const { capabilities } = this.#store;
    const said = [...messages.filter(({ role }) => role !== "tool"), ...(question ? [question] : [])];
    const stored = new Map<SavedMessage, Memory | undefined>();
    /** The message as it is now, where the store can tell. */
    const read = async (message: SavedMessage | undefined): Promise<Memory | undefined> => {
      if (message && capabilities.has("scan") && !stored.has(message))
        stored.set(
          message,
          await writer.act(() => findById(this.#store, { ...writer.where, memoryId: message.memoryId })),
        );
      return message && stored.get(message);
    };
    const notes: Note[] = [];
    for (const { text, kind = "fact", importance, metadata, factId, quote } of facts) {
      const quoted = quote ? said.find((message) => holdsQuote(message.text, quote)) : undefined;
      const origin = quoted ?? said[0];
      const source = await read(origin);
      const isGone = source === undefined && origin !== undefined && stored.has(origin);
      const isRedacted = source && quoted && !holdsQuote(source.text, quote as string);
      if (isGone || isRedacted) continue;
      // What was asked holds only from when the user agreed.
      const { createdAt } = (origin === question ? await read(said[0]) : source) ?? {};
      const speaker = quoted ?? closestTo(text, said);
      notes.push({
        text,
        importance,
        attributes: {
          kind,
          ...(metadata && { metadata }),
          ...(origin && speaker && groundsOf(text, origin.text, speaker.role)),
        },
        ...(source && { createdAt, expiresAt: source.expiresAt }),
        ...(capabilities.has("history") && { factId, sourceId: origin?.memoryId }),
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
