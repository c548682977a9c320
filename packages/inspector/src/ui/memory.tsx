import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Row } from "../api.js";
import { day, minute, number } from "../format.js";
import { splitAtWords } from "./marks.js";
import { Badge } from "./parts.js";

const SHOWN_AT_FIRST = 600;

export const hasExpired = ({ expiresAt }: Row): boolean =>
  expiresAt !== undefined && new Date(expiresAt) <= new Date();

function marked(text: string, words: readonly string[]): ComponentChildren {
  if (words.length === 0) return text;
  return splitAtWords(text, words).map((piece, at) => (at % 2 === 1 ? <mark key={at}>{piece}</mark> : piece));
}

/** A memory may be a megabyte long. */
export function Text({ text, marks = [] }: { text: string; marks?: readonly string[] }): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const isCut = !isWhole && text.length > SHOWN_AT_FIRST;
  return (
    <p class="text" dir="auto">
      {marked(isCut ? `${text.slice(0, SHOWN_AT_FIRST)}… ` : text, marks)}
      {isCut && (
        <button type="button" class="link" onClick={() => setWhole(true)}>
          Show all {number(text.length)} characters
        </button>
      )}
    </p>
  );
}

export function MemoryView(props: {
  memory: Row;
  marks?: readonly string[];
  /** Before the time. */
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}): JSX.Element {
  const { text, attributes, domain, caseId, factId, memoryId, createdAt, expiresAt, supersededAt } =
    props.memory;
  const { role } = attributes;
  const [hasDetails, setDetails] = useState(false);
  const isExpired = hasExpired(props.memory);
  return (
    <article class={isExpired || supersededAt ? "memory past" : "memory"}>
      <div class="meta">
        {props.lead}
        <time dateTime={createdAt}>{minute(createdAt)}</time>
        <bdi>{caseId === undefined ? domain : `${domain} / ${caseId}`}</bdi>
        {(role === "user" || role === "assistant") && <Badge>{role}</Badge>}
        {factId !== undefined && <Badge>fact</Badge>}
        {supersededAt && <Badge tone="warn">superseded {day(supersededAt)}</Badge>}
        {expiresAt && (
          <Badge tone={isExpired ? "bad" : "plain"}>
            {isExpired ? "expired" : "expires"} {day(expiresAt)}
          </Badge>
        )}
        <span class="actions">
          <button
            type="button"
            class="link"
            aria-expanded={hasDetails}
            onClick={() => setDetails(!hasDetails)}
          >
            Details
          </button>
          {props.actions}
        </span>
      </div>
      {text === "" ? (
        <p class="muted">This key cannot read text.</p>
      ) : (
        <Text text={text} marks={props.marks} />
      )}
      {props.children}
      {hasDetails && (
        <pre>
          {[`id: ${memoryId}`, ...(factId ? [`fact: ${factId}`] : []), ...linesOf(attributes)].join("\n")}
        </pre>
      )}
    </article>
  );
}

function linesOf(attributes: Row["attributes"]): string[] {
  return Object.entries(attributes).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
}
