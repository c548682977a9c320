/** In UTF-16 units: far inside the store's limit, and within what embedding models take. */
const PART_LENGTH = 16_000;
const QUESTION_LENGTH = 16_000;

/** Cuts text into parts that join up to it again, between words where it can and never inside a character. */
export function splitText(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  while (text.length - start > PART_LENGTH) {
    const window = text.slice(start, start + PART_LENGTH);
    const afterSpace = Math.max(window.lastIndexOf(" "), window.lastIndexOf("\n")) + 1;
    const length =
      afterSpace > PART_LENGTH / 2 ? afterSpace : PART_LENGTH - (/[\ud800-\udbff]$/.test(window) ? 1 : 0);
    parts.push(window.slice(0, length));
    start += length;
  }
  return [...parts, text.slice(start)];
}

/** People put the question before or after what they paste, so a long message keeps both its ends. */
export function asQuestion(message: string, length: number = QUESTION_LENGTH): string {
  const half = Math.floor(length / 2);
  return message.length <= length
    ? message
    : `${message.slice(0, half)} ${message.slice(-half)}`.toWellFormed();
}

/** What a tool gave, as it is saved. */
export const asText = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");

export const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Models seldom keep the line breaks and curly apostrophes of what they quote. */
export function holdsQuote(text: string, quote: string): boolean {
  const plain = (each: string): string => squeezed(each).replaceAll("’", "'");
  return plain(text).includes(plain(quote));
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text as a JSON string on one line, whatever counts as a line break. Use it in a `render` of your own. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029]/g, unicodeEscape);
}

const segmenter = new Intl.Segmenter("en", { granularity: "word" });
/** Segmenting costs more than linear time, so it is given short pieces. */
const PIECE = /[\p{L}\p{M}\p{N}]{1,128}/gu;

/** The words of a text in lower case, also in scripts that put no spaces between them. */
export function wordsOf(text: string): string[] {
  const pieces = text.toLowerCase().match(PIECE) ?? [];
  return pieces.flatMap((piece) => Array.from(segmenter.segment(piece), ({ segment }) => segment));
}
