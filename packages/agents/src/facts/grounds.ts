import type { JsonValue, Memory } from "@casemem/core";
import type { Wording } from "@casemem/core/internal";
import { holdsQuote, wordsOf } from "../text.js";

/** The attributes that tie a fact to the message that it was drawn from. */
export function groundsOf(
  fact: { text: string; quote?: string },
  source: { role: string; text: string },
): Record<string, JsonValue> {
  const said = new Set(wordsOf(source.text));
  const isQuoted = fact.quote && holdsQuote(source.text, fact.quote);
  const restsOn = isQuoted ? [fact.quote as string] : wordsOf(fact.text).filter((word) => said.has(word));
  return { saidBy: source.role, restsOn };
}

/**
 * False once the words that a fact rests on have been edited out of its source. Of a fact that does not name them,
 * every word must be in a source that was written again after it.
 */
export function standsOn(fact: Memory, source: Memory | undefined, wording: Wording): boolean {
  if (source === undefined) return true;
  const { restsOn } = fact.attributes;
  if (Array.isArray(restsOn))
    return restsOn.every((words) => holdsQuote(source.text.toLowerCase(), String(words).toLowerCase()));
  if (source.storedAt <= fact.storedAt) return true;
  const said = new Set(wording.termsOf(source.text));
  return wording.termsOf(fact.text).every((term) => said.has(term));
}
