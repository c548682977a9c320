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

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
