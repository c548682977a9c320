import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { number } from "../format.js";
import type { Span } from "./marks.js";

const SHOWN_AT_FIRST = 600;
const MOST_PASSAGES = 4;
const AROUND_A_MARK = 150;

const characters = new Intl.Segmenter();

/** What a folded text shows: its start, or else the surroundings of the first marks that differ. */
function passagesOf(text: string, marks: readonly Span[]): Span[] {
  const firsts = new Map(marks.toReversed().map((span) => [text.slice(...span).toLowerCase(), span]));
  const chosen = [...firsts.values()].sort(([a], [b]) => a - b).slice(0, MOST_PASSAGES);
  const wanted: Span[] = chosen.every(([, end]) => end <= SHOWN_AT_FIRST)
    ? [[0, SHOWN_AT_FIRST]]
    : chosen.map(([start, end]) => [Math.max(0, start - AROUND_A_MARK), end + AROUND_A_MARK]);
  const boundary = (at: number): number => characters.segment(text).containing(at)?.index ?? text.length;
  const passages: Span[] = [];
  for (const [start, end] of wanted) {
    const last = passages.at(-1);
    if (last && start <= last[1]) last[1] = boundary(end);
    else passages.push([boundary(start), boundary(end)]);
  }
  return passages;
}

function marked(text: string, marks: readonly Span[], [from, to]: Span): ComponentChildren[] {
  const pieces: ComponentChildren[] = [];
  let at = from;
  for (const [start, end] of marks) {
    const span: Span = [Math.max(start, at), Math.min(end, to)];
    if (span[0] >= span[1]) continue;
    pieces.push(text.slice(at, span[0]), <mark>{text.slice(...span)}</mark>);
    at = span[1];
  }
  return [...pieces, text.slice(at, to)];
}

/** A memory may be a megabyte long, so a long one is folded. `marks` are in the order of their starts. */
export function Text({ text, marks = [] }: { text: string; marks?: readonly Span[] }): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const isLong = text.length > SHOWN_AT_FIRST;
  const passages: Span[] = isLong && !isWhole ? passagesOf(text, marks) : [[0, text.length]];
  return (
    <p class="text" dir="auto">
      {passages.map((passage) => [passage[0] > 0 && " … ", marked(text, marks, passage)])}
      {passages.at(-1)?.[1] !== text.length && "…"}
      {isLong && " "}
      {isLong && (
        <button
          type="button"
          class="link"
          dir="ltr"
          aria-expanded={isWhole}
          onClick={() => setWhole(!isWhole)}
        >
          {isWhole ? "Show less" : `Show all ${number(text.length)} characters`}
        </button>
      )}
    </p>
  );
}
