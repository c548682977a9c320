import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Row, Summary } from "../api.js";
import { minute, number, shownPlace } from "../format.js";
import { go, hrefOf } from "../route.js";
import { useSession } from "../session.js";
import { Loaded, Problem, useLoad } from "../ui/async.js";
import { Field, Form } from "../ui/forms.js";
import { spansOfWords } from "../ui/marks.js";
import { hasExpired, MemoryView } from "../ui/memory.js";
import { Badge, Card, Empty } from "../ui/parts.js";
import { Text } from "../ui/text.js";
import { useSummary } from "./summary.js";

const PAGE = 25;
const MOST_VERSIONS = 50;

function Versions({ of: { tenantId, entityId, domain, factId, memoryId } }: { of: Row }): JSX.Element {
  const { call } = useSession();
  const request = { tenantId, entityIds: [entityId], domain, factId, includeSuperseded: true };
  const versions = useLoad(
    (signal) => call("query", { ...request, limit: MOST_VERSIONS }, signal),
    [memoryId],
  );
  return (
    <Loaded from={versions} doing="Reading earlier versions">
      {(memories) =>
        memories.length > 1 && (
          <ol class="versions" aria-label="Earlier versions">
            {memories.slice(1).map((version) => (
              <li key={version.memoryId}>
                <span class="muted">Before, from {minute(version.createdAt)}</span>
                <Text text={version.text} />
              </li>
            ))}
            {memories.length === MOST_VERSIONS && (
              <li class="muted">Any older versions are further down the timeline.</li>
            )}
          </ol>
        )
      }
    </Loaded>
  );
}

/** An entity's memories, newest first. Its filters and its page are part of the route. */
export function Timeline(props: {
  title: string;
  entityId: string;
  summary?: Summary;
  actions(memory: Row, isRestricted: boolean): ComponentChildren;
}): JSX.Element {
  const { entityId } = props;
  const { call, tenantId, route, can, has } = useSession();
  const { in: domain, case: caseId, words, cursor, before } = route;
  const first = { ...route, cursor: undefined, before: undefined };
  const request = {
    ...{ tenantId, entityIds: [entityId], domains: domain ? [domain] : "all", caseId, cursor },
    ...{ question: words, explain: words && has("explain"), order: "chronological" },
    ...{ includeSuperseded: true, limit: PAGE },
  };
  /** A cursor leads only forwards, so the page before an emptied one is found from the start. */
  async function goToLastPage(signal: AbortSignal): Promise<void> {
    let last: { cursor?: string; before?: string } = {};
    for (;;) {
      const { memories, cursor: next } = await call("search", { ...request, cursor: last.cursor }, signal);
      if (next === undefined) return go({ ...first, ...last }, { replace: true });
      last = { cursor: next, before: memories.at(-1)?.createdAt };
    }
  }
  const page = useLoad(
    async (signal) => {
      const found = await call("search", request, signal);
      if (cursor && found.memories.length === 0) await goToLastPage(signal);
      return found;
    },
    [request],
  );
  const isFiltered = (words ?? domain) !== undefined;
  const filtered = useSummary(isFiltered ? entityId : undefined, { domain, caseId, question: words });
  const summary = isFiltered ? filtered.done?.value : props.summary;

  const restricted = new Set(summary?.newestRestricted.map(({ memoryId }) => memoryId));
  /** A search leaves out the expired and the restricted, so those within the page's span of time are put among it. */
  function withUnsearched(memories: Row[], isLast: boolean): Row[] {
    const since = isLast ? "" : (memories.at(-1)?.createdAt ?? "");
    const others = [...(summary?.newestExpired ?? []), ...(summary?.newestRestricted ?? [])].filter(
      ({ createdAt }) => createdAt >= since && (before === undefined || createdAt < before),
    );
    const byId = new Map([...memories, ...others].map((memory) => [memory.memoryId, memory]));
    return [...byId.values()].sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  }

  const top = useRef<HTMLDivElement>(null);
  const toTop = (): void => top.current?.focus();
  const isCurrentFact = (memory: Row) => memory.factId && !memory.supersededAt && !hasExpired(memory);
  const filter = domain && (
    <span class="actions">
      <Badge>{shownPlace(domain, caseId)}</Badge>
      <a href={hrefOf({ ...first, in: undefined, case: undefined })}>Show all</a>
    </span>
  );
  return (
    <Card title={props.title} aside={filter}>
      <div ref={top} tabIndex={-1} class="stack">
        {can("read") && (
          <Form onSubmit={(values) => go({ ...first, words: values.words })}>
            <Field label="With the words" name="words" type="search" value={words} wide />
            <button type="submit">Filter</button>
          </Form>
        )}
        {filtered.error !== undefined && (
          <Problem
            message={`Expired or restricted memories cannot be listed. ${filtered.error}`}
            retry={filtered.reload}
          />
        )}
        {summary && !words && summary.expired > summary.newestExpired.length && (
          <p class="muted">
            Of {number(summary.expired)} expired memories, the newest {summary.newestExpired.length} are
            shown. An export has them all.
          </p>
        )}
        {summary && !words && summary.restricted > summary.newestRestricted.length && (
          <p class="muted">
            Of {number(summary.restricted)} restricted memories, the newest {summary.newestRestricted.length}{" "}
            are shown. An export has them all.
          </p>
        )}
      </div>
      <Loaded from={page} doing="Reading memories">
        {({ memories, cursor: next }) => {
          const rows = withUnsearched(memories, next === undefined);
          if (rows.length === 0) return <Empty>No memories{isFiltered ? " match" : ""}.</Empty>;
          return (
            <div>
              {rows.map((memory) => (
                <MemoryView
                  key={memory.memoryId}
                  {...{ memory, actions: props.actions(memory, restricted.has(memory.memoryId)) }}
                  lead={restricted.has(memory.memoryId) && <Badge tone="warn">restricted</Badge>}
                  marks={words && !memory.explanation ? spansOfWords(memory.text, [words]) : undefined}
                >
                  {can("read") && isCurrentFact(memory) && <Versions of={memory} />}
                </MemoryView>
              ))}
              <div class="pager">
                {cursor && (
                  <a href={hrefOf(first)} onClick={toTop}>
                    Newest
                  </a>
                )}
                {next && (
                  <a
                    href={hrefOf({ ...route, cursor: next, before: memories.at(-1)?.createdAt })}
                    onClick={toTop}
                  >
                    Older
                  </a>
                )}
              </div>
            </div>
          );
        }}
      </Loaded>
    </Card>
  );
}
