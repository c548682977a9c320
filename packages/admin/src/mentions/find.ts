import { type CaseMemoryStore, LIMITS, type Memory, MemoryError } from "@casemem/core";
import { heldPages, type StoppableOptions } from "../job.js";
import { type Term, termOf } from "./terms.js";
import { Words } from "./words.js";

export interface MentionOptions extends StoppableOptions {
  tenantId: string;
  /** Names, email addresses or numbers. A memory that has any of them is a mention. */
  terms: readonly string[];
  /** The entity whose words they are. Its own memories are left out. */
  except?: string;
}

const MAX_TERMS = 100;
const MAX_MENTIONS = 100_000;

const invalid = (message: string): MemoryError => new MemoryError("INVALID_INPUT", message);

/** No message quotes a term, since it is personal data. */
export function checkedTerms({ terms, except }: MentionOptions): Term[] {
  if (!Array.isArray(terms) || terms.length === 0 || terms.length > MAX_TERMS)
    throw invalid(`Give from 1 to ${MAX_TERMS} terms to look for.`);
  if (except !== undefined && (typeof except !== "string" || except === ""))
    throw invalid("except must be an entity's id, or be left out.");
  return terms.map((text, i) => {
    const term = typeof text === "string" && Buffer.byteLength(text) <= LIMITS.idBytes && termOf(text);
    if (term) return term;
    throw invalid(`Term ${i + 1} must be text of at most ${LIMITS.idBytes} bytes, with a letter or a digit.`);
  });
}

/** The memories of a tenant that have any of the terms in their text or attributes, expired and superseded ones too. */
export async function findMentions(store: CaseMemoryStore, options: MentionOptions): Promise<Memory[]> {
  const words = Words.of(checkedTerms(options));
  if (!store.capabilities.has("scan")) {
    throw new MemoryError(
      "UNSUPPORTED",
      `The ${store.backend} backend cannot list a tenant's memories, so it cannot be searched for mentions.`,
    );
  }
  const mentions: Memory[] = [];
  let done = 0;
  for await (const page of heldPages(store, { tenantId: options.tenantId })) {
    options.signal?.throwIfAborted();
    mentions.push(...page.filter((memory) => memory.entityId !== options.except && words.areIn(memory)));
    if (mentions.length > MAX_MENTIONS)
      throw invalid(`More than ${MAX_MENTIONS} memories have these terms. Give fewer or longer ones.`);
    done += page.length;
    options.onProgress?.({ phase: "checking", done });
  }
  return mentions;
}
