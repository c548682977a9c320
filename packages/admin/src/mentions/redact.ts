import {
  type CaseMemoryStore,
  type JsonValue,
  LIMITS,
  type Memory,
  MemoryError,
  toMemoryError,
} from "@casemem/core";
import { holdOn, internalsOf, type StoreMethod } from "@casemem/core/internal";
import {
  checkLedgerSuits,
  makeReceipt,
  now,
  type Receipt,
  type ReceiptOptions,
} from "../erasure/receipts.js";
import { holdsOf } from "../job.js";
import type { Redaction } from "../ledger/format.js";
import type { Ledger } from "../ledger/ledger.js";
import { announce, ledgerOf } from "../ledger/recording.js";
import { checkedTerms, findMentions, type Mention, type MentionOptions, mentionIn, weigher } from "./find.js";
import { Rewriter, readMemory } from "./rewrite.js";
import type { Term } from "./terms.js";
import { Words } from "./words.js";

export interface RedactOptions extends MentionOptions, ReceiptOptions {
  /** Only these memories, such as those that someone has been shown. Defaults to every mention. */
  only?: readonly { entityId: string; memoryId: string }[];
  dryRun?: boolean;
}

export interface RedactedRow {
  entityId: string;
  memoryId: string;
  /**
   * In a dry run, `"redacted"` means that it would be. `"gone"`: the memory or the words went in the meantime.
   * `"in-id"`: only its ids have the words.
   */
  status: "redacted" | "held" | "gone" | "failed" | "in-id";
  /** The ids that still have the words, whatever the status. */
  inIds?: Mention["inIds"];
  /** As they are once redacted. */
  text?: string;
  attributes?: Record<string, JsonValue>;
  /** The hold's reference, or the error's message. */
  reason?: string;
}

export interface RedactReport {
  /** The number of memories changed. */
  redacted: number;
  rows: RedactedRow[];
  /** Absent in a dry run. */
  receipt?: Receipt;
}

/** This many memories share an entry in the ledger. */
const CHUNK_SIZE = 500;
/** After this many in a row the store or its embedder is taken to be down, and the rest is not kept waiting. */
const MAX_OUTAGES = 3;

async function chosenMentions(
  store: CaseMemoryStore,
  words: Words,
  options: RedactOptions,
): Promise<Mention[]> {
  const { tenantId, only, except } = options;
  if (only === undefined) return findMentions(store, options);
  if (!Array.isArray(only) || !only.every((ref) => ref?.entityId && ref.memoryId))
    throw new MemoryError("INVALID_INPUT", "only must list an entityId and a memoryId for each memory.");
  const mentions = new Map<string, Mention>();
  const weigh = weigher(options);
  for (const { entityId, memoryId } of only) {
    options.signal?.throwIfAborted();
    const memory =
      entityId === except ? undefined : await readMemory(store, { tenantId, entityId, memoryId });
    const mention = memory && mentionIn(memory, words);
    if (mention) mentions.set(`${entityId}\0${memoryId}`, weigh({ ...mention, embedding: undefined }));
  }
  return [...mentions.values()];
}

const newestOf = (memories: Memory[]): number => Math.max(...memories.map(({ storedAt }) => +storedAt));

function redactionOf(
  { codec }: Ledger,
  terms: Term[],
  memories: Memory[],
  options: MentionOptions,
): Redaction {
  const { tenantId, except } = options;
  return {
    tenant: codec.hashTenant(tenantId),
    about: except && codec.hashId("entity", tenantId, except),
    words: terms.map(({ form, length }) => ({ hash: codec.hashId("words", tenantId, form), length })),
    memories: memories.map(({ entityId, memoryId }) => ({
      entity: codec.hashId("entity", tenantId, entityId),
      memory: codec.hashId("memory", tenantId, memoryId),
    })),
    storedThrough: new Date(newestOf(memories)).toISOString(),
  };
}

function rowOf(
  { entityId, memoryId, inIds }: Memory & Pick<Mention, "inIds">,
  rest: Omit<RedactedRow, "entityId" | "memoryId">,
): RedactedRow {
  return { entityId, memoryId, ...rest, ...(inIds && { inIds }) };
}

/** A server has a ledger of its own, to which updates from here would be ordinary edits. */
async function redactOnServer(
  store: CaseMemoryStore,
  mentions: Mention[],
  options: RedactOptions,
): Promise<RedactReport> {
  const { tenantId, terms, except, reference, signal } = options;
  const at = now(options);
  // The call below passes no guard, and this one fails on a store that is read-only.
  await store.storeAll([]);
  const reports: RedactReport[] = [];
  for (let from = 0; from < mentions.length; from += LIMITS.batchInputs) {
    signal?.throwIfAborted();
    const only = mentions
      .slice(from, from + LIMITS.batchInputs)
      .map(({ entityId, memoryId }) => ({ entityId, memoryId }));
    const request = { tenantId, terms, except, reference, only };
    const report = await internalsOf(store).dispatcher.backend.forward?.(
      "redactMentions" as StoreMethod,
      request,
    );
    reports.push(report as RedactReport);
    options.onProgress?.({ phase: "redacting", done: from + only.length, total: mentions.length });
  }
  const redacted = reports.reduce((sum, report) => sum + report.redacted, 0);
  const ledgerHead = reports.at(-1)?.receipt?.ledgerHead;
  const receipt = makeReceipt(store, { at, kind: "redact", erased: redacted, reference, ledgerHead });
  return { redacted, rows: reports.flatMap(({ rows }) => rows), receipt };
}

/**
 * Replaces the terms with `[redacted]` wherever `findMentions` finds them, and changes nothing else. A failure is
 * reported on its row, and running it again is safe. With a ledger, a replay repeats it after a restore.
 */
export async function redactMentions(store: CaseMemoryStore, options: RedactOptions): Promise<RedactReport> {
  const { tenantId, ledger = ledgerOf(store), signal } = options;
  const terms = await checkedTerms(options);
  const words = Words.of(terms);
  checkLedgerSuits(store, options);
  if (!store.capabilities.has("update"))
    throw new MemoryError(
      "UNSUPPORTED",
      `The ${store.backend} backend cannot update memories, so it cannot redact.`,
    );
  const at = now(options);
  const mentions = await chosenMentions(store, words, options);
  const holds = await holdsOf(store, { tenantId });
  const rows = new Map<Memory, RedactedRow>();
  for (const memory of mentions) {
    const reason = holdOn(holds, memory)?.reference;
    rows.set(
      memory,
      rowOf(memory, reason ? { status: "held", reason } : { status: "redacted", ...words.redact(memory) }),
    );
    if (!words.areIn(memory)) rows.set(memory, rowOf(memory, { status: "in-id" }));
  }
  const isDue = (memory: Memory): boolean => rows.get(memory)?.status === "redacted";
  if (options.dryRun) return { redacted: mentions.filter(isDue).length, rows: [...rows.values()] };

  if (store.backend === "remote" && !ledger) return redactOnServer(store, mentions, options);

  const rewriter = new Rewriter(store);
  let [done, redacted, outages] = [0, 0, 0];
  let ledgerHead: string | undefined;

  /** A memory that was refused is as it was for certain. After an outage, it may be either way. */
  async function redactOne(memory: Memory): Promise<"done" | "spared" | "unsure"> {
    if (outages >= MAX_OUTAGES) {
      rows.set(
        memory,
        rowOf(memory, { status: "failed", reason: "Not tried, because the store kept failing." }),
      );
      return "spared";
    }
    try {
      const { text, attributes } = (await rewriter.rewrite(memory, words)) ?? {};
      if (text !== undefined) redacted++;
      outages = 0;
      rows.set(
        memory,
        rowOf(memory, text === undefined ? { status: "gone" } : { status: "redacted", text, attributes }),
      );
      return "done";
    } catch (thrown) {
      const { code, message } = toMemoryError(thrown, "The update");
      const hold = code === "CONFLICT" ? holdOn(await holdsOf(store, { tenantId }), memory) : undefined;
      rows.set(
        memory,
        rowOf(memory, { status: hold ? "held" : "failed", reason: hold?.reference ?? message }),
      );
      if (code === "UNAVAILABLE") outages++;
      return code === "UNAVAILABLE" ? "unsure" : "spared";
    }
  }

  const chunks = Array.from({ length: Math.ceil(mentions.length / CHUNK_SIZE) }, (_, i) =>
    mentions.slice(i * CHUNK_SIZE, (i + 1) * CHUNK_SIZE),
  );
  // Every mention is recorded before the first is changed, held ones too, so that a proof knows what is left.
  const announced =
    ledger && chunks.length > 0
      ? await announce(
          store,
          ledger,
          { ...options, at },
          chunks.map((chunk) => ({
            kind: "redact",
            targets: [],
            redaction: redactionOf(ledger, terms, chunk, options),
          })),
        )
      : undefined;
  for (const [number, chunk] of chunks.entries()) {
    const places: Record<"done" | "spared" | "unsure", number[]> = { done: [], spared: [], unsure: [] };
    const before = redacted;
    for (const [place, memory] of chunk.entries()) {
      places[signal?.aborted || !isDue(memory) ? "spared" : await redactOne(memory)].push(place);
      options.onProgress?.({ phase: "redacting", done: ++done, total: mentions.length });
    }
    const outcome = {
      at: now(options).toISOString(),
      erased: redacted - before,
      spared: places.spared,
      unsure: places.unsure,
      storedThrough: new Date(Math.max(newestOf(chunk), rewriter.newest)).toISOString(),
    };
    ledgerHead = await announced?.settle([outcome], number);
  }
  rewriter.tellOfVectors(options);
  signal?.throwIfAborted();
  const receipt = makeReceipt(store, {
    at,
    kind: "redact",
    erased: redacted,
    reference: options.reference,
    ledgerHead,
  });
  return { redacted, rows: [...rows.values()], receipt };
}
