import type { RedactReport } from "@casemem/admin";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Row, Wire } from "../api.js";
import { counted, memoriesCounted, shownId } from "../format.js";
import { go } from "../route.js";
import { useSession } from "../session.js";
import { Loaded, useLoad } from "../ui/async.js";
import { Dialog, Field, Form } from "../ui/forms.js";
import { MemoryView, Text } from "../ui/memory.js";
import { Badge, Empty, Notice, Paged } from "../ui/parts.js";

/** The most that one call redacts. */
const MOST_AT_ONCE = 10_000;

type Ref = Pick<Row, "entityId" | "memoryId">;
type Search = { tenantId: string; except: string; terms: string[] };
type Report = Wire<RedactReport>;

const keyOf = ({ entityId, memoryId }: Ref): string => `${entityId}\0${memoryId}`;

function Redacted({ report }: { report: Report }): JSX.Element {
  const left = report.rows.filter(({ status }) => status === "held" || status === "failed");
  return (
    <Notice tone={left.length > 0 ? "warn" : "good"} title={`Redacted ${memoriesCounted(report.redacted)}.`}>
      {left.length > 0 && (
        <p>
          {memoriesCounted(left.length)} could not be changed. {left[0]?.reason}
        </p>
      )}
    </Notice>
  );
}

function Review({ search, ticket }: { search: Search; ticket?: string }): JSX.Element {
  const { call, can, kept, keep } = useSession();
  const [spared, setSpared] = useState<ReadonlySet<string>>(new Set(kept().spared));
  const [isConfirming, setConfirming] = useState(false);
  const [report, setReport] = useState<Report>();
  const found = useLoad(async (signal) => {
    const [mentions, preview] = await Promise.all([
      call("findMentions", search, signal),
      can("write") ? call("redactMentions", { ...search, dryRun: true }, signal) : undefined,
    ]);
    return { mentions, previews: new Map(preview?.rows.map((row) => [keyOf(row), row])) };
  }, []);
  const { mentions = [], previews } = found.done?.value ?? {};
  const only = mentions
    .filter((memory) => previews?.get(keyOf(memory))?.status === "redacted" && !spared.has(keyOf(memory)))
    .slice(0, MOST_AT_ONCE)
    .map(({ entityId, memoryId }) => ({ entityId, memoryId }));

  function toggle(key: string): void {
    const next = new Set(spared);
    if (!next.delete(key)) next.add(key);
    setSpared(next);
    keep({ spared: [...next] });
  }
  function mention(memory: Row): JSX.Element {
    const key = keyOf(memory);
    const { status, text, reason } = previews?.get(key) ?? {};
    const choice = status === "redacted" && (
      <label class="choice">
        <input type="checkbox" checked={!spared.has(key)} onChange={() => toggle(key)} />
        Redact
      </label>
    );
    const actions = choice || (status && <Badge tone="warn">{status}</Badge>);
    return (
      <MemoryView
        key={key}
        {...{ memory, actions }}
        marks={search.terms}
        lead={<strong>{shownId(memory.entityId)}</strong>}
      >
        {choice && !spared.has(key) && (
          <div class="versions">
            <span class="muted">{text === memory.text ? "Only its attributes change" : "Becomes"}</span>
            {text !== memory.text && <Text text={text ?? ""} />}
          </div>
        )}
        {reason && <p class="muted">{reason}</p>}
      </MemoryView>
    );
  }
  async function redact(reference: string | undefined): Promise<void> {
    setReport(await call("redactMentions", { ...search, only, reference }));
    found.reload();
  }
  return (
    <>
      {report && <Redacted report={report} />}
      <Loaded from={found} doing="Reading every memory of the tenant">
        {() =>
          mentions.length === 0 ? (
            <Empty>No other memory has these words.</Empty>
          ) : (
            <Paged name="mentions" items={mentions} size={10}>
              {(page) => <div>{page.map(mention)}</div>}
            </Paged>
          )
        }
      </Loaded>
      {only.length > 0 && (
        <div class="actions">
          <button type="button" onClick={() => setConfirming(true)}>
            Redact {counted(only.length, "mention")}…
          </button>
        </div>
      )}
      {isConfirming && (
        <Dialog
          title="Redact these mentions"
          verb="Redact"
          isDangerous
          work={({ reference }) => redact(reference)}
          onClose={() => setConfirming(false)}
        >
          <p>The words are replaced for good in {memoriesCounted(only.length)}. The rest of each stays.</p>
          <Field label="Ticket number" name="reference" value={ticket} required />
        </Dialog>
      )}
    </>
  );
}

/** The words are a person's name and address, so they stay out of the URL, which the browser's history keeps. */
export function Mentions({ entityId }: { entityId: string }): JSX.Element {
  const { tenantId, route, kept, keep } = useSession();
  const [typed, setTyped] = useState(kept().terms);
  const [round, setRound] = useState(0);
  const terms = typed?.split(",").flatMap((term) => term.trim() || []);
  function look(given: string | undefined): void {
    go({ ...route, mentions: undefined }, { replace: true });
    keep({ terms: given, spared: [] });
    setTyped(given);
    setRound(round + 1);
  }
  return (
    <>
      <p class="muted">Other people's memories may name this person. Erasing does not touch those.</p>
      <Form onSubmit={(values) => look(values.terms)}>
        <Field
          label="Names, emails and numbers, with commas between"
          name="terms"
          value={typed}
          required
          wide
        />
        <button type="submit">Find mentions</button>
      </Form>
      {terms && <Review key={round} search={{ tenantId, except: entityId, terms }} ticket={route.ticket} />}
    </>
  );
}
