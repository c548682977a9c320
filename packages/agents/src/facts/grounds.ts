import type { JsonValue, Memory } from "@casemem/core";
import type { Wording } from "@casemem/core/internal";

/** Stored facts depend on how this cuts a text. In scripts without spaces, each character is a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}]){1,64}/gu;
/** So that "allergic" rests on "allergy". */
const STEM_LENGTH = 6;

function stemsOf(text: string): string[] {
  const words = text.toLowerCase().match(WORD) ?? [];
  return words.map((word) => (/\d/.test(word) ? word : word.slice(0, STEM_LENGTH)));
}

/** From 1 to 251: enough to notice that another word has taken its place, and too little to name the word. */
const checksumOf = (stem: string): number =>
  1 + [...stem].reduce((sum, character) => (sum * 31 + (character.codePointAt(0) as number)) % 251, 0);

/** Of some messages, the first of those that hold the most words of the text. */
export function closestTo<Message extends { text: string }>(
  text: string,
  messages: Message[],
): Message | undefined {
  const stems = stemsOf(text);
  const counts = messages.map((message) => {
    const said = new Set(stemsOf(message.text));
    return stems.filter((stem) => said.has(stem)).length;
  });
  return messages[counts.indexOf(Math.max(...counts))];
}

/**
 * The attributes that tie a fact to its source. For each word of the fact, `restsOn` has a checksum if the source holds
 * that word, and else 0. It has no text, so a name that is redacted or corrected does not live on in it.
 */
export function groundsOf(fact: string, source: string, saidBy: string): Record<string, JsonValue> {
  const said = new Set(stemsOf(source));
  const restsOn = stemsOf(fact).map((stem) => (said.has(stem) ? checksumOf(stem) : 0));
  return restsOn.some(Boolean) ? { saidBy, restsOn } : { saidBy };
}

/**
 * False once a word that a fact rests on has been edited out of its source, until the fact is corrected. Of a fact that
 * does not say what it rests on, every word must be in a source that was written again after it.
 */
export function standsOn(fact: Memory, source: Memory | undefined, wording: Wording): boolean {
  if (source === undefined) return true;
  const { restsOn } = fact.attributes;
  if (Array.isArray(restsOn)) {
    const [stems, said] = [stemsOf(fact.text), new Set(stemsOf(source.text))];
    const isAsDrawn = (stem: string, at: number): boolean => restsOn[at] === checksumOf(stem);
    // Whoever corrects a fact vouches for it. A redaction is no correction.
    const isCorrected = restsOn.some((checksum, at) => checksum !== 0 && !isAsDrawn(stems[at] ?? "", at));
    if (isCorrected && !fact.text.includes("[redacted]")) return true;
    return stems.every((stem, at) => said.has(stem) || !isAsDrawn(stem, at));
  }
  if (source.storedAt <= fact.storedAt) return true;
  const said = new Set(wording.termsOf(source.text));
  return wording.termsOf(fact.text).every((term) => said.has(term));
}
