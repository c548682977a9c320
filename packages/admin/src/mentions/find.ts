import { type CaseMemoryStore, LIMITS, type Memory, MemoryError } from "@casemem/core";
import { jsonLengthOf } from "@casemem/core/internal";
import { heldPages, type StoppableOptions } from "../job.js";
import { otherPhoneForms } from "./phones.js";
import { type Term, termOf } from "./terms.js";
import { Words } from "./words.js";

export interface MentionOptions extends StoppableOptions {
  tenantId: string;
  /** Names, email addresses or numbers. A memory that has any of them is a mention. */
  terms: readonly string[];
  /** The entity whose words they are. Its own memories are left out. */
  except?: string;
  /** Refuses once the mentions hold more than about this much. A server sets it, to bound its replies. */
  maxBytes?: number;
}

const ID_FIELDS = ["entityId", "domain", "caseId", "memoryId", "factId", "sourceId"] as const;

export interface Mention extends Memory {
  /** The start and end of each place in its text that has the words. They may overlap. */
  spans: [start: number, end: number][];
  /** The ids that have the words, if any do. No redaction changes an id. */
  inIds?: (typeof ID_FIELDS)[number][];
}

const MAX_TERMS = 100;
const MAX_MENTIONS = 100_000;

const invalid = (message: string): MemoryError => new MemoryError("INVALID_INPUT", message);

/** The terms, and the other forms of any telephone number. No message quotes one, since it is personal data. */
export async function checkedTerms({ terms, except }: MentionOptions): Promise<Term[]> {
  if (!Array.isArray(terms) || terms.length === 0 || terms.length > MAX_TERMS)
    throw invalid(`Give from 1 to ${MAX_TERMS} terms to look for.`);
  if (except !== undefined && (typeof except !== "string" || except === ""))
    throw invalid("except must be an entity's id, or be left out.");
  const given = terms.map((text, i) => {
    const term = typeof text === "string" && Buffer.byteLength(text) <= LIMITS.idBytes && termOf(text);
    if (term) return term;
    throw invalid(`Term ${i + 1} must be text of at most ${LIMITS.idBytes} bytes, with a letter or a digit.`);
  });
  const others = (await Promise.all(terms.map(otherPhoneForms))).flat().flatMap((form) => termOf(form) ?? []);
  return [...new Map([...given, ...others].map((term) => [term.form, term])).values()];
}

/** Nothing, unless the memory has the words in its text, its attributes or an id. */
export function mentionIn(memory: Memory, words: Words): Mention | undefined {
  const inIds = ID_FIELDS.filter((field) => words.areInId(memory[field] ?? ""));
  if (inIds.length === 0 && !words.areIn(memory)) return undefined;
  return { ...memory, spans: words.spans(memory.text), ...(inIds.length > 0 && { inIds }) };
}

/** Passes each mention through, until they come to more than `maxBytes`. */
export function weigher({ maxBytes = Infinity }: MentionOptions): (mention: Mention) => Mention {
  let bytes = 0;
  return (mention) => {
    bytes += jsonLengthOf(mention);
    if (bytes <= maxBytes) return mention;
    throw invalid("The mentions are too large for one reply. Give fewer terms, or use the command.");
  };
}

/** The memories of a tenant that have any of the terms, expired and superseded ones too. */
export async function findMentions(store: CaseMemoryStore, options: MentionOptions): Promise<Mention[]> {
  const words = Words.of(await checkedTerms(options));
  if (!store.capabilities.has("scan")) {
    throw new MemoryError(
      "UNSUPPORTED",
      `The ${store.backend} backend cannot list a tenant's memories, so it cannot be searched for mentions.`,
    );
  }
  const mentions: Mention[] = [];
  const weigh = weigher(options);
  let done = 0;
  for await (const page of heldPages(store, { tenantId: options.tenantId })) {
    options.signal?.throwIfAborted();
    const others = page.filter(({ entityId }) => entityId !== options.except);
    mentions.push(...others.flatMap((memory) => mentionIn(memory, words) ?? []).map(weigh));
    if (mentions.length > MAX_MENTIONS)
      throw invalid(`More than ${MAX_MENTIONS} memories have these terms. Give fewer or longer ones.`);
    done += page.length;
    options.onProgress?.({ phase: "checking", done });
  }
  return mentions;
}
