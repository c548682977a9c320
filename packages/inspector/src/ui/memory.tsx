import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Row } from "../api.js";
import { day, minute, shownPlace } from "../format.js";
import { type Span, spansOfWords } from "./marks.js";
import { Badge } from "./parts.js";
import { Text } from "./text.js";

export const hasExpired = ({ expiresAt }: Row): boolean =>
  expiresAt !== undefined && new Date(expiresAt) <= new Date();

export function MemoryView(props: {
  memory: Row;
  /** Defaults to the words by which a search found it. */
  marks?: readonly Span[];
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
        <bdi>{shownPlace(domain, caseId)}</bdi>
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
        <Text
          text={text}
          marks={props.marks ?? spansOfWords(text, props.memory.explanation?.matchedTerms ?? [])}
        />
      )}
      {props.children}
      {hasDetails && (
        <pre class="lines">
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
