import { unicodeEscape, wordsOf } from "../text.js";

const MOST_WORDS = 20;
const MOST_PLACES = 20;
/** What a cut leaves of a word. */
const [CUT_START, CUT_END] = [/^\S{0,15}\s+/, /\s\S{0,15}$/];

/** Text as a JSON string on one line, whatever counts as a line break. Use it in a `render` of your own. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029]/g, unicodeEscape);
}

/** The words of a question to cut excerpts around. */
export function focusWords(question: string): string[] {
  return [...new Set(wordsOf(question))].sort((a, b) => b.length - a.length).slice(0, MOST_WORDS);
}

/** Where the stretch of that length begins that holds most of the words. Long ones and rare ones count most. */
function focusOf(text: string, words: string[], length: number): number {
  const lower = text.toLowerCase();
  const places = words.map((word) => {
    const found: number[] = [];
    for (
      let at = lower.indexOf(word);
      at >= 0 && found.length < MOST_PLACES;
      at = lower.indexOf(word, at + 1)
    )
      found.push(at);
    return { found, weight: word.length ** 2 / Math.sqrt(found.length) };
  });
  const worth = (start: number): number =>
    places
      .filter(({ found }) => found.some((at) => at >= start && at < start + length))
      .reduce((sum, { weight }) => sum + weight, 0);
  const starts = places.flatMap(({ found }) => found).map((start) => ({ start, worth: worth(start) }));
  return starts.sort((a, b) => b.worth - a.worth || a.start - b.start)[0]?.start ?? 0;
}

/** The part of the text around the words that takes at most `room` characters once quoted. */
export function excerpt(text: string, words: string[], room: number): string {
  if (quote(text).length <= room) return text;
  const focus = focusOf(text, words, room * 0.6);
  for (let length = room - 4; ; length = Math.floor(length * 0.95)) {
    const start = Math.max(0, Math.min(focus - Math.floor(length / 5), text.length - length));
    let cut = text.slice(start, start + length).toWellFormed();
    if (start > 0) cut = `…${cut.replace(CUT_START, "")}`;
    if (start + length < text.length) cut = `${cut.replace(CUT_END, "")}…`;
    if (quote(cut).length <= room) return cut;
  }
}
