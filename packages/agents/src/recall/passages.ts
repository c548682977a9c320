import { quote } from "../text.js";

/** A stretch of a text. A text's passages join up to it again. */
export interface Passage {
  text: string;
  /** Its place among them, from 0. */
  place: number;
  isLast: boolean;
  isCode: boolean;
}

export const LONGEST_PASSAGE = 300;
/** A shorter one is joined to the next, as is one that ends in a colon. */
const SHORTEST_PASSAGE = 80;
/** The end of a line or a sentence. The full stop of "1." or "Dr." is neither. */
const BOUNDARY = /\n\s*|[.!?…](?<=\p{L}{3}.|\d[\d%].|["”)].)["”)*]* +|[。！？]/gu;
const LEADS_ON = /:\W{0,4}$/;
const FENCE = "```";

/** The start of a text that has no boundary in reach, cut between words. Quoting it makes it no longer than `longest`. */
function cut(text: string, longest: number): string {
  let piece = text.slice(0, longest);
  while (piece.length > 2 && quote(piece).length > longest + 2) piece = piece.slice(0, piece.length * 0.9);
  const afterSpace = piece.lastIndexOf(" ") + 1;
  return afterSpace > piece.length / 2 ? piece.slice(0, afterSpace) : piece.replace(/[\ud800-\udbff]$/, "");
}

function split(text: string, longest: number): string[] {
  const pieces: string[] = [];
  let [start, lastBoundary] = [0, 0];
  const endAt = (end: number): void => {
    pieces.push(text.slice(start, end));
    start = end;
  };
  BOUNDARY.lastIndex = 0;
  while (start < text.length) {
    const end = BOUNDARY.test(text) ? BOUNDARY.lastIndex : text.length;
    if (end - start > longest && lastBoundary - start >= SHORTEST_PASSAGE / 2) endAt(lastBoundary);
    while (end - start > longest) endAt(start + cut(text.slice(start, end), longest).length);
    const isComplete = end - start >= SHORTEST_PASSAGE && !LEADS_ON.test(text.slice(end - 5, end));
    if (isComplete || end === text.length) endAt(end);
    lastBoundary = end;
  }
  return pieces;
}

/** Splits a text at lines and sentences. One that is short enough stays whole. */
export function passagesOf(text: string, longest: number = LONGEST_PASSAGE): Passage[] {
  const pieces = text.length <= longest ? [text] : split(text, longest);
  let isInFence = false;
  return pieces.map((piece, place) => {
    const beganInFence = isInFence;
    for (let at = piece.indexOf(FENCE); at >= 0; at = piece.indexOf(FENCE, at + FENCE.length))
      isInFence = !isInFence;
    return { text: piece, place, isLast: place === pieces.length - 1, isCode: beganInFence && isInFence };
  });
}

/** Some passages of one text, in their order, with "…" wherever something is left out. */
export function excerptOf(passages: Passage[]): string {
  const inOrder = passages.toSorted((a, b) => a.place - b.place);
  const parts = inOrder.map(({ text, place, isLast }, at) => {
    const next = inOrder[at + 1];
    if (isLast || next?.place === place + 1) return text;
    return text.trimEnd() + (next ? " … " : "…");
  });
  return (inOrder[0]?.place === 0 ? "" : "…") + parts.join("");
}
