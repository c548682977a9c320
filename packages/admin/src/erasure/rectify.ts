import {
  type CaseMemoryStore,
  type Memory,
  MemoryError,
  type MemoryPatch,
  type MemoryRef,
  toMemoryError,
  validateMemoryInput,
} from "@casemem/core";
import { internalsOf, isHeldConflict, type StoreMethod } from "@casemem/core/internal";
import { heldPages, type JobOptions } from "../job.js";
import type { Outcome, Rectification } from "../ledger/format.js";
import type { Ledger } from "../ledger/ledger.js";
import { announce, ledgerOf } from "../ledger/recording.js";
import { readMemory } from "../mentions/rewrite.js";
import { checkLedgerSuits, makeReceipt, now, type Receipt, type ReceiptOptions } from "./receipts.js";

export interface RectifyOptions extends MemoryRef, ReceiptOptions, JobOptions {
  /** What the memory should say. */
  text: string;
  /** What the caller read. If the memory now differs, the call is a `CONFLICT`. */
  ifUnchanged?: MemoryPatch["ifUnchanged"];
}

export interface RectifyReport {
  /** As it is now. */
  memory: Memory;
  /** The ids of the memories that were drawn from it, which may repeat the wrong text. */
  drawn: string[];
  receipt: Receipt;
}

const notThere = (): MemoryError =>
  new MemoryError(
    "INVALID_INPUT",
    "The entity has no memory with this id, so nothing was changed. Check the ids: it may have been erased.",
  );

function rectificationOf({ codec }: Ledger, wrong: Memory, text: string): Rectification {
  const { tenantId, entityId, memoryId, storedAt } = wrong;
  return {
    tenant: codec.hashTenant(tenantId),
    entity: codec.hashId("entity", tenantId, entityId),
    memory: codec.hashId("memory", tenantId, memoryId),
    storedThrough: storedAt.toISOString(),
    wrong: codec.hashText(wrong, wrong.text),
    right: codec.hashText(wrong, text),
  };
}

/** Only an outage leaves it open whether the text was replaced. */
function failureOf(thrown: unknown): Pick<Outcome, "error" | "held"> {
  if (toMemoryError(thrown, "The update").code === "UNAVAILABLE") return { error: "UNAVAILABLE" };
  return { error: "PERMISSION_DENIED", ...(isHeldConflict(thrown) && { held: true }) };
}

/** The attributes that copy whole paragraphs of the wrong text, as an imported subject does, and that the new text lacks. */
function wrongCopies({ text: wrong, attributes }: Memory, text: string): string[] {
  const isWrongCopy = (value: unknown) =>
    typeof value === "string" && `\n\n${wrong}\n\n`.includes(`\n\n${value}\n\n`) && !text.includes(value);
  return Object.keys(attributes).filter((name) => isWrongCopy(attributes[name]));
}

async function drawnFrom(store: CaseMemoryStore, source: Memory): Promise<string[]> {
  const { tenantId, entityId, domain } = source;
  const drawn: string[] = [];
  for await (const page of heldPages(store, { tenantId, entityId, domain }))
    for (const { memoryId, sourceId } of page) if (sourceId === source.memoryId) drawn.push(memoryId);
  return drawn;
}

/** A server has a ledger of its own, to which the update was an ordinary edit. Resolves to that ledger's head. */
async function tellServer(
  store: CaseMemoryStore,
  { tenantId, entityId, memoryId, text, attributes }: Memory,
  reference: string | undefined,
): Promise<string | undefined> {
  const request = { tenantId, entityId, memoryId, text, reference, ifUnchanged: { text, attributes } };
  const report = await internalsOf(store).dispatcher.backend.forward?.(
    "rectifyMemory" as StoreMethod,
    request,
  );
  return (report as RectifyReport | undefined)?.receipt.ledgerHead;
}

/**
 * Replaces a memory's text for good, and keeps its ids, its source and its other fields. A ledger holds no text, so a
 * replay cannot bring the new one back: it removes the wrong one, and reports it. Repeating the call is safe.
 */
export async function rectifyMemory(store: CaseMemoryStore, options: RectifyOptions): Promise<RectifyReport> {
  const { tenantId, entityId, memoryId, text, ledger = ledgerOf(store), reference } = options;
  checkLedgerSuits(store, options);
  if (!store.capabilities.has("update"))
    throw new MemoryError(
      "UNSUPPORTED",
      `The ${store.backend} backend cannot update memories, so it cannot rectify.`,
    );
  // A scan that lacked an id would find some other memory.
  if (typeof entityId !== "string" || typeof memoryId !== "string")
    throw new MemoryError("INVALID_INPUT", "A rectification needs an entityId and a memoryId.");
  const ref = { tenantId, entityId, memoryId };
  const wrong = await readMemory(store, ref);
  if (!wrong) throw notThere();
  validateMemoryInput({ ...ref, domain: wrong.domain, text });
  const { ifUnchanged = { text: wrong.text, attributes: wrong.attributes } } = options;
  const copies = wrongCopies(wrong, text);
  const attributes = Object.fromEntries(
    Object.entries(wrong.attributes).filter(([name]) => !copies.includes(name)),
  );

  const at = now(options);
  const announced =
    ledger &&
    (await announce(store, ledger, { at, reference }, [
      { kind: "rectify", targets: [], rectification: rectificationOf(ledger, wrong, text) },
    ]));
  const record = async (facts: Partial<Outcome>) => announced?.settle([{ at: at.toISOString(), ...facts }]);
  const memory = await store
    .update(ref, { text, ifUnchanged, ...(copies.length > 0 && { attributes }) })
    .then((updated) => updated ?? Promise.reject(notThere()))
    .catch((error) => record(failureOf(error)).then(() => Promise.reject(error)));
  const ownHead = await record({ erased: 1 });
  const serversHead = await tellServer(store, memory, reference);

  for (const name of copies)
    options.onNotice?.(
      `The attribute ${JSON.stringify(name)} was a copy of the wrong text, and was removed.`,
    );
  if (wrong.embedding && !(await readMemory(store, ref))?.embedding)
    options.onNotice?.(
      "With no embedder at hand, the memory lost its vector. Run casemem reembed, or call store.reembed.",
    );
  const ledgerHead = ownHead ?? serversHead;
  const receipt = makeReceipt(store, { at, kind: "rectify", erased: 1, reference, ledgerHead });
  return { memory, drawn: await drawnFrom(store, memory), receipt };
}
