import type { Mention, RedactReport } from "@casemem/admin";
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Row, Wire } from "../api.js";
import { counted, memoriesCounted, shownId, trimmed } from "../format.js";
import { note, notesOn } from "../notes.js";
import { go } from "../route.js";
import { useSession } from "../session.js";
import { Loaded, Problem, useLoad } from "../ui/async.js";
import { Dialog, Field, Form } from "../ui/forms.js";
import { spansOfWords } from "../ui/marks.js";
import { MemoryView } from "../ui/memory.js";
import { Badge, Empty, Notice, Paged } from "../ui/parts.js";
import { Text } from "../ui/text.js";

/** The most that one call redacts. */
const MOST_AT_ONCE = 10_000;

type Ref = Pick<Row, "entityId" | "memoryId">;
type Search = { tenantId: string; except: string; terms: string[] };
type Report = Wire<RedactReport>;

/** How many mentions are ticked and not yet redacted. It is unknown until the typed names have been searched for. */
export type Pending = number | "unknown";

const keyOf = ({ entityId, memoryId }: Ref): string => `${entityId}\0${memoryId}`;

const keptBy = (hold: string | undefined): string =>
  `The legal hold ${hold} keeps the words until its release.`;

function Redacted({ report }: { report: Report }): JSX.Element {
  const left = report.rows.filter(({ status }) => status === "held" || status === "failed");
  return (
    <Notice tone={left.length > 0 ? "warn" : "good"} title={`Redacted ${memoriesCounted(report.redacted)}.`}>
      {left.length > 0 && (
        <p>
          {memoriesCounted(left.length)} could not be changed.{" "}
          {left[0]?.status === "held" ? keptBy(left[0].reason) : left[0]?.reason}
        </p>
      )}
    </Notice>
  );
}

function Review(props: { search: Search; ticket?: string; onPending(pending: Pending): void }): JSX.Element {
  const { search, ticket, onPending } = props;
  const { call, can } = useSession();
  const person = { tenantId: search.tenantId, entityId: search.except };
  const [spared, setSpared] = useState<ReadonlySet<string>>(new Set(notesOn(person).spared));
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
  // A held one is sent too: the ledger then knows of it, and no proof passes until it has been redacted.
  const mayTick = (key: string): boolean => ["redacted", "held"].includes(previews?.get(key)?.status ?? "");
  const dealtWith = new Set(report?.rows.filter(({ status }) => status !== "failed").map(keyOf));
  const ticked = mentions.filter((memory) => {
    const key = keyOf(memory);
    return mayTick(key) && !spared.has(key) && !dealtWith.has(key);
  });
  const only = ticked.slice(0, MOST_AT_ONCE).map(({ entityId, memoryId }) => ({ entityId, memoryId }));
  const held = only.filter((memory) => previews?.get(keyOf(memory))?.status === "held").length;
  const pending = found.done ? ticked.length : "unknown";
  useLayoutEffect(() => {
    onPending(pending);
    return () => onPending(0);
  }, [pending]);

  function toggle(key: string): void {
    const next = new Set(spared);
    if (!next.delete(key)) next.add(key);
    setSpared(next);
    note(person, { spared: [...next] });
  }
  function mention(memory: Wire<Mention>): JSX.Element {
    const key = keyOf(memory);
    const { status, text, reason } = previews?.get(key) ?? {};
    const choice = mayTick(key) && (
      <label class="choice">
        <input type="checkbox" checked={!spared.has(key)} onChange={() => toggle(key)} />
        Redact
      </label>
    );
    const actions = [
      status === "held" && (
        <Badge key="held" tone="warn">
          held
        </Badge>
      ),
      choice,
    ];
    return (
      <MemoryView
        key={key}
        {...{ memory, actions }}
        marks={memory.spans}
        lead={<strong>{shownId(memory.entityId)}</strong>}
      >
        {status === "redacted" && !spared.has(key) && (
          <div class="versions">
            <span class="muted">{text === memory.text ? "Only its attributes change" : "Becomes"}</span>
            {text !== memory.text && (
              <Text text={text ?? ""} marks={spansOfWords(text ?? "", ["redacted"])} />
            )}
          </div>
        )}
        {status === "held" && <p class="muted">{keptBy(reason)}</p>}
        {memory.inIds && (
          <Notice tone="warn" title="An id has the words, and no redaction changes an id">
            <p>
              {memory.inIds.map((field) => `${field}: ${shownId(memory[field] ?? "")}`).join(", ")}. To remove
              them, forget this memory.
            </p>
          </Notice>
        )}
      </MemoryView>
    );
  }
  async function redact(reference: string | undefined): Promise<void> {
    setReport(await call("redactMentions", { ...search, only, reference }));
    found.reload();
  }
  async function look(): Promise<string> {
    found.reload();
    const { rows } = await call("redactMentions", { ...search, only, dryRun: true });
    const left = rows.filter(({ status }) => status !== "gone" && status !== "in-id").length;
    return left === 0
      ? "The words are out."
      : `They are still in ${memoriesCounted(left)}. It is safe to try again.`;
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
      {mentions.length > 0 && !can("write") && (
        <Notice tone="warn" title="These stay, because redacting them takes a key that can write." />
      )}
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
          isBlocked={only.length === 0}
          look={look}
          work={({ reference }) => redact(reference)}
          onClose={() => setConfirming(false)}
        >
          {only.length > held && (
            <p>
              The words are replaced for good in {memoriesCounted(only.length - held)}. The rest of each
              stays.
            </p>
          )}
          {held > 0 && (
            <p>A legal hold keeps them in {memoriesCounted(held)}. Redact again after its release.</p>
          )}
          <Field label="Ticket number" name="reference" value={ticket} required />
        </Dialog>
      )}
    </>
  );
}

/** The words are a person's name and address, so they stay out of the URL, which the browser's history keeps. */
export function Mentions(props: { entityId: string; onPending(pending: Pending): void }): JSX.Element {
  const { entityId, onPending } = props;
  const { tenantId, route } = useSession();
  const [typed, setTyped] = useState(notesOn({ tenantId, entityId }).terms);
  const [round, setRound] = useState(0);
  const [isEdited, setEdited] = useState(false);
  const [ticked, setTicked] = useState<Pending>(0);
  const pending = isEdited ? "unknown" : ticked;
  useLayoutEffect(() => onPending(pending), [pending]);
  const terms = typed?.split(",").flatMap((term) => trimmed(term) || []);
  function look(given: string | undefined): void {
    go({ ...route, mentions: undefined }, { replace: true });
    note({ tenantId, entityId }, { terms: given });
    setTyped(given);
    setEdited(false);
    setRound(round + 1);
  }
  function edit(names: string): void {
    if (trimmed(names) === "") look(undefined);
    else setEdited(trimmed(names) !== typed);
  }
  return (
    <>
      <p class="muted">Other people's memories may name this person. Erasing does not touch those.</p>
      <Form onSubmit={(values) => look(values.terms)}>
        <Field
          label="Names, emails and numbers, with commas between"
          name="terms"
          value={typed}
          onInput={edit}
          required
          wide
        />
        <button type="submit">Find mentions</button>
      </Form>
      {terms?.length === 0 && <Problem message="Give at least one name, email or number." />}
      {terms?.[0] && (
        <Review
          key={round}
          search={{ tenantId, except: entityId, terms }}
          ticket={route.ticket}
          onPending={setTicked}
        />
      )}
    </>
  );
}
