import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Row, Summary } from "../api.js";
import { ReceiptCard } from "../erasure/records.js";
import { number, shownId } from "../format.js";
import { notesOn } from "../notes.js";
import { hrefOf } from "../route.js";
import { useSession } from "../session.js";
import { Loaded, Outcome, useAction } from "../ui/async.js";
import { saveFile } from "../ui/files.js";
import { Card, Focused, Heading, Notice, Paged, Table } from "../ui/parts.js";
import { Correct } from "./correct.js";
import { Forget } from "./forget.js";
import { Holds } from "./holds.js";
import { Totals, useSummary } from "./summary.js";
import { Timeline } from "./timeline.js";

function Contents({ entity, summary }: { entity: string; summary: Summary }): JSX.Element {
  const { byDomain, byCase, cases } = summary;
  const { route } = useSession();
  const pages = { domains: route.domains, cases: route.cases };
  const link = (domain: string, caseId?: string) => (
    <a href={hrefOf({ screen: "people", entity, ...pages, in: domain, case: caseId })}>
      {shownId(caseId ?? domain)}
    </a>
  );
  return (
    <>
      <Totals of={summary} />
      {byDomain.length > 0 && (
        <Paged name="domains" items={byDomain} size={8}>
          {(page) => (
            <Table head={["Domain", "Memories"]} rows={page.map((row) => [link(row.domain), row.memories])} />
          )}
        </Paged>
      )}
      {cases > 0 && (
        <Paged name="cases" items={byCase} size={8}>
          {(page) => (
            <Table
              head={["Case", "Domain", "Memories"]}
              rows={page.map(({ domain, caseId, memories }) => [
                link(domain, caseId),
                shownId(domain),
                memories,
              ])}
            />
          )}
        </Paged>
      )}
      {cases > byCase.length && <p class="muted">These are the latest {number(byCase.length)} cases.</p>}
    </>
  );
}

export function Person({ entityId }: { entityId: string }): JSX.Element {
  const { can, has, key, tenantId, download } = useSession();
  const summary = useSummary(entityId);
  const exporting = useAction();
  const [editing, setEditing] = useState<{ Editor: typeof Correct; memory: Row }>();
  const [news, setNews] = useState<{ line: string; details?: ComponentChildren }>();
  const [revision, setRevision] = useState(0);
  const canSee = can("read") || can("list");

  function exportAs(format: string): void {
    exporting.run(async () =>
      saveFile(`${entityId}.${format}`, await download({ tenantId, entityId, format })),
    );
  }
  function changed(line?: string, details?: ComponentChildren): void {
    setNews(line === undefined ? undefined : { line, details });
    setRevision((last) => last + 1);
    summary.reload();
  }
  function edit(Editor: typeof Correct, memory: Row): void {
    setNews(undefined);
    setEditing({ Editor, memory });
  }
  const opener = (label: string, Editor: typeof Correct, memory: Row) => (
    <button type="button" class="link" onClick={() => edit(Editor, memory)}>
      {label}
    </button>
  );
  const actions = (memory: Row, isRestricted: boolean) => (
    <>
      {can("read") && (
        <a
          href={hrefOf({
            screen: "recall",
            entity: entityId,
            domain: memory.domain,
            memory: memory.memoryId,
          })}
        >
          Test recall
        </a>
      )}
      {!isRestricted && can("read", "write") && has("update") && opener("Correct", Correct, memory)}
      {!isRestricted && can("forget") && opener("Forget", Forget, memory)}
    </>
  );
  return (
    <>
      <Heading title={shownId(entityId)}>
        {can("read") &&
          ["csv", "jsonl"].map((format) => (
            <button key={format} type="button" onClick={() => exportAs(format)}>
              Export {format.toUpperCase()}
            </button>
          ))}
        {can("erase") && !key.domains && (
          <a class="button" href={hrefOf({ screen: "erasure", entity: entityId })}>
            Erase…
          </a>
        )}
      </Heading>
      <Outcome of={exporting} doing="Exporting" />
      {news && !editing && (
        <Focused>
          <div class="stack">
            <Notice tone="good" title={news.line} />
            {news.details}
          </div>
        </Focused>
      )}
      {notesOn({ tenantId, entityId }).rectifications?.map((receipt) => (
        <ReceiptCard key={receipt.at} {...{ entityId, receipt }} />
      ))}
      <div class="columns side-first">
        <div class="stack">
          {canSee && (
            <Card title="What is stored">
              <Loaded from={summary} doing="Counting">
                {(found) => found && <Contents entity={entityId} summary={found} />}
              </Loaded>
            </Card>
          )}
          {has("holds") && (can("hold") || can("list")) && (
            <Holds onChanged={changed} entityId={entityId} summary={summary.done?.value} />
          )}
        </div>
        {canSee && (
          <Timeline
            key={revision}
            title="Timeline"
            {...{ entityId, actions }}
            summary={summary.done?.value}
          />
        )}
      </div>
      {editing && (
        <editing.Editor memory={editing.memory} onChanged={changed} onClose={() => setEditing(undefined)} />
      )}
    </>
  );
}
