import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { counted, idShownAs, number, shownId, trimmed } from "../format.js";
import { ask, go, hrefOf, timesAsked } from "../route.js";
import { useSession } from "../session.js";
import { Loaded, useLoad } from "../ui/async.js";
import { Field, Form } from "../ui/forms.js";
import { MemoryView } from "../ui/memory.js";
import { Card, Empty, Heading } from "../ui/parts.js";

const PAGE = 24;

function Count({ entityId }: { entityId: string }): JSX.Element {
  const { call, tenantId } = useSession();
  const selection = { tenantId, entityIds: [entityId], domains: "all" };
  const { done, error } = useLoad((signal) => call("count", selection, signal), [entityId]);
  return (
    <span class="muted">
      {done ? counted(done.value, "current memory", "current memories") : error ? "not counted" : "…"}
    </span>
  );
}

function Entities({ filter, start }: { filter: string; start: number }): JSX.Element {
  const { call, tenantId, route, has } = useSession();
  const known = useRef({ ids: [] as string[], cursor: undefined as string | undefined, isWhole: false });
  /** The store lists ids and cannot filter them, so this reads on until the page is full. */
  async function find(signal: AbortSignal): Promise<string[]> {
    const matching = (ids: string[]) => ids.filter((id) => id.toLowerCase().includes(filter.toLowerCase()));
    const found = matching(known.current.ids);
    while (!known.current.isWhole && found.length <= start + PAGE) {
      const { entityIds, cursor } = await call(
        "listEntities",
        { tenantId, cursor: known.current.cursor },
        signal,
      );
      signal.throwIfAborted();
      known.current = { ids: known.current.ids.concat(entityIds), cursor, isWhole: cursor === undefined };
      found.push(...matching(entityIds));
    }
    return found;
  }
  const linkTo = (from: number): string => hrefOf({ ...route, from: from > 0 ? String(from) : undefined });
  return (
    <Loaded from={useLoad(find, [filter, start])} doing="Listing people">
      {(found) =>
        found.length === 0 ? (
          <Empty>{filter ? "No id contains this." : "Nothing is remembered in this tenant yet."}</Empty>
        ) : found.length <= start ? (
          <Empty>
            The list ends before this page. <a href={linkTo(0)}>Go to its start</a>
          </Empty>
        ) : (
          <>
            <ul class="tiles">
              {found.slice(start, start + PAGE).map((entity) => (
                <li key={entity}>
                  <a href={hrefOf({ screen: "people", entity })}>
                    <strong>{shownId(entity)}</strong>
                    {has("search") && <Count entityId={entity} />}
                  </a>
                </li>
              ))}
            </ul>
            <div class="pager">
              {start > 0 && <a href={linkTo(start - PAGE)}>Previous</a>}
              <span class="muted">
                {number(start + 1)}–{number(Math.min(start + PAGE, found.length))} of {number(found.length)}
                {known.current.isWhole ? "" : " or more"}
              </span>
              {found.length > start + PAGE && <a href={linkTo(start + PAGE)}>Next</a>}
            </div>
          </>
        )
      }
    </Loaded>
  );
}

/** An id seldom says who it is, and what the person said often does. */
function Said({ question }: { question: string }): JSX.Element {
  const { call, tenantId } = useSession();
  const request = { tenantId, entityIds: "all", domains: "all", question, explain: true, limit: 10 };
  return (
    <Card title="Best matches in memories">
      <Loaded
        from={useLoad((signal) => call("search", request, signal), [question, timesAsked()])}
        doing="Searching"
      >
        {({ memories }) =>
          memories.length === 0 ? (
            <Empty>
              No match. This search leaves out earlier versions, and expired or restricted memories.
            </Empty>
          ) : (
            memories.map((memory) => (
              <MemoryView
                key={`${memory.entityId}\0${memory.memoryId}`}
                memory={memory}
                lead={
                  <a href={hrefOf({ screen: "people", entity: memory.entityId })}>
                    {shownId(memory.entityId)}
                  </a>
                }
              />
            ))
          )
        }
      </Loaded>
    </Card>
  );
}

export function Directory(): JSX.Element {
  const { route, can, has } = useSession();
  const { find = "", said, from } = route;
  const canSearch = can("read") && has("search");
  if (!can("list"))
    return (
      <>
        <Heading title="People" />
        <Card title="Open a person">
          <p class="muted">This key cannot list people, so it takes the exact id.</p>
          <Form onSubmit={({ entity }) => go({ screen: "people", entity })}>
            <Field label="Person's id" name="entity" isId required wide />
            <button type="submit" class="primary">
              Open
            </button>
          </Form>
        </Card>
      </>
    );
  return (
    <>
      <Heading title="People" />
      <Form onSubmit={(values) => canSearch && ask({ screen: "people", find, said: values.find })}>
        <Field
          {...{ label: "Find a person", name: "find", type: "search", value: find, wide: true }}
          placeholder={canSearch ? "Part of an id, or a name that they gave" : "Part of an id"}
          onInput={(typed) => go({ screen: "people", find: typed }, { replace: true })}
        />
        {canSearch && <button type="submit">Search memories too</button>}
      </Form>
      <Entities filter={trimmed(find)} start={Number(from) || 0} />
      {can("hold") && trimmed(find) && (
        <p class="muted">
          A person with no memories is not listed, but can be restricted.{" "}
          <a href={hrefOf({ screen: "people", entity: idShownAs(trimmed(find)) })}>Open {trimmed(find)}</a>
        </p>
      )}
      {canSearch && said && <Said question={said} />}
    </>
  );
}
