import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Row, Summary } from "../api.js";
import { minute, number } from "../format.js";
import { go, hrefOf } from "../route.js";
import { useSession } from "../session.js";
import { Loaded, useLoad } from "../ui/async.js";
import { Field, Form } from "../ui/forms.js";
import { hasExpired, MemoryView, Text } from "../ui/memory.js";
import { Badge, Card, Empty } from "../ui/parts.js";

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
  actions(memory: Row): ComponentChildren;
}): JSX.Element {
  const { entityId, summary } = props;
  const { call, tenantId, route, can } = useSession();
  const { in: domain, case: caseId, words, cursor, before } = route;
  const first = { ...route, cursor: undefined, before: undefined };
  const request = {
    ...{ tenantId, entityIds: [entityId], domains: domain ? [domain] : "all", caseId, cursor },
    ...{ question: words, order: "chronological", includeSuperseded: true, limit: PAGE },
  };
  const page = useLoad((signal) => call("search", request, signal), [request]);

  /** A search leaves the expired out, so those that fall within the page's span of time are put among it. */
  function withExpired(memories: Row[], isLast: boolean): Row[] {
    const since = isLast ? "" : (memories.at(-1)?.createdAt ?? "");
    const expired = (summary?.newestExpired ?? []).filter(
      (memory) =>
        memory.createdAt >= since &&
        (before === undefined || memory.createdAt < before) &&
        memory.domain === (domain ?? memory.domain) &&
        memory.caseId === (caseId ?? memory.caseId) &&
        memory.text.toLowerCase().includes(words?.toLowerCase() ?? ""),
    );
    return [...memories, ...expired].sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  }

  const top = useRef<HTMLDivElement>(null);
  const toTop = (): void => top.current?.focus();
  const isCurrentFact = (memory: Row) => memory.factId && !memory.supersededAt && !hasExpired(memory);
  const filter = domain && (
    <span class="actions">
      <Badge>{caseId ? `${domain} / ${caseId}` : domain}</Badge>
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
        {summary && summary.expired > summary.newestExpired.length && (
          <p class="muted">
            Of {number(summary.expired)} expired memories, the newest {summary.newestExpired.length} are
            shown. An export has them all.
          </p>
        )}
      </div>
      <Loaded from={page} doing="Reading memories">
        {({ memories, cursor: next }) => {
          const rows = withExpired(memories, next === undefined);
          if (rows.length === 0) return <Empty>No memories{(words ?? domain) ? " match" : ""}.</Empty>;
          return (
            <div>
              {rows.map((memory) => (
                <MemoryView
                  key={memory.memoryId}
                  {...{ memory, marks: words ? [words] : [], actions: props.actions(memory) }}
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
