/** Bits for what a text is like, apart from its terms. */
export const ASKS = 1;
export const ENDS_ASKING = 2;
export const TELLS_TIME = 4;
export const HOLDS_NAME = 8;
export const TRAIT_COMBINATIONS = 16;

/** A capital inside a sentence. One after a comma or an opening word usually just addresses somebody. */
const NAME = /(?<= [a-z]+ ["“]?)[A-Z][a-z]/;
const LABEL = /^\p{L}[\p{L}\p{M}.'’-]{0,30}(?: \p{Lu}[\p{L}\p{M}.'’-]{0,30}){0,2}:\s/u;
const LONGEST_LABEL = 96;

/** Every trait but `TELLS_TIME`, which is found word by word. */
export function traitsOf(text: string): number {
  const lastMark = Math.max(text.lastIndexOf("?"), text.lastIndexOf("？"));
  const asking = lastMark === -1 ? 0 : lastMark === text.trimEnd().length - 1 ? ASKS | ENDS_ASKING : ASKS;
  return asking | (NAME.test(text) ? HOLDS_NAME : 0);
}

/** Whether the text starts as a line of a transcript does: "Ada: ...". */
export function startsWithLabel(text: string): boolean {
  const colon = text.indexOf(":");
  return colon > 0 && colon < LONGEST_LABEL && LABEL.test(text);
}
