import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted, memoriesCounted, shownId, trimmed } from "../format.js";
import { note, notesOn } from "../notes.js";
import { Totals, useSummary } from "../people/summary.js";
import { ask, hrefOf, timesAsked } from "../route.js";
import { useSession } from "../session.js";
import { Loaded, Outcome, useAction, useLoad } from "../ui/async.js";
import { Field, Form, type Values } from "../ui/forms.js";
import { Card, Empty, Heading, Notice, Paged, Table } from "../ui/parts.js";
import { Mentions, type Pending } from "./mentions.js";
import { ProofCard, ReceiptCard } from "./records.js";

function Steps({ entityId }: { entityId: string }): JSX.Element {
  const { call, tenantId, route, can, key } = useSession();
  const erasure = { kind: "eraseEntity", tenantId, entityId };
  // A dry run is refused where the erasure would be, as under a hold.
  const count = useLoad((signal) => call("countErasure", erasure, signal), []);
  const summarized = useSummary(entityId);
  const summary = summarized.done?.value;
  const [typed, setTyped] = useState("");
  const [pending, setPending] = useState<Pending>(0);
  const erasing = useAction();

  function countAgain(): Promise<number> {
    count.reload();
    summarized.reload();
    return call("countErasure", erasure);
  }
  async function erase({ reference }: Values): Promise<void> {
    if (pending === "unknown")
      throw new Error(
        "Nothing was erased, because the search in step 2 has not finished. Press Find mentions and wait for the result, or empty its field to go without.",
      );
    if (pending > 0) {
      throw new Error(
        `Nothing was erased, because step 2 has ${counted(pending, "mention")} ticked and not yet redacted. Redact or untick each first.`,
      );
    }
    const now = await call("countErasure", erasure);
    if (now !== count.done?.value) {
      await countAgain();
      throw new Error(
        `Nothing was erased, because the count has changed to ${memoriesCounted(now)}. Review it again.`,
      );
    }
    const { receipt } = await call("eraseWithReceipt", { erasure, reference });
    const person = { tenantId, entityId };
    if (receipt) note(person, { receipts: [...(notesOn(person).receipts ?? []), receipt] });
    // The user may have gone on to another tenant meanwhile.
    ask({ screen: "erasure", tenant: route.tenant, entity: entityId, ticket: reference, step: "proof" });
  }
  async function look(): Promise<string> {
    const left = await countAgain();
    return left === 0
      ? "Nothing is stored under this id now. The proof shows whether the erasure was recorded."
      : `The store still has ${memoriesCounted(left)}. It is safe to try again.`;
  }
  return (
    <div class="stack steps">
      <Card
        title="1. What would go"
        aside={
          (can("read") || can("list")) && (
            <a href={hrefOf({ screen: "people", entity: entityId })}>Open this person</a>
          )
        }
      >
        <Loaded from={count} doing="Counting">
          {(total) => (summary ? <Totals of={summary} /> : <p class="big">{memoriesCounted(total)}</p>)}
        </Loaded>
        {summary && summary.memories > 0 && (
          <Paged name="domains" items={summary.byDomain} size={8}>
            {(page) => (
              <Table
                head={["Domain", "Cases", "Memories"]}
                rows={page.map((row) => [shownId(row.domain), row.cases, row.memories])}
              />
            )}
          </Paged>
        )}
      </Card>
      <Card title="2. Mentions by others">
        {can("read", "list") && !key.entityId ? (
          <Mentions entityId={entityId} onPending={setPending} />
        ) : (
          <p class="muted">Looking for mentions takes a key that can read and list the whole tenant.</p>
        )}
      </Card>
      <Card title="3. Confirm">
        <p class="muted">
          This cannot be undone. Type <code>{shownId(entityId)}</code> to confirm.
        </p>
        <Form onSubmit={(values) => erasing.run(() => erase(values), look)}>
          <Field label="The id again" name="typed" onInput={setTyped} required wide />
          <Field label="Ticket number" name="reference" value={route.ticket} required />
          <button type="submit" class="danger" disabled={trimmed(typed) !== shownId(entityId) || !count.done}>
            Erase {count.done && memoriesCounted(count.done.value)}
          </button>
        </Form>
        <Outcome of={erasing} doing="Erasing" />
      </Card>
    </div>
  );
}

export function Erasure(): JSX.Element {
  const { route, can, key, hasLedger, tenantId } = useSession();
  const { entity, ticket, step } = route;
  const receipts = (entity !== undefined && notesOn({ tenantId, entityId: entity }).receipts) || [];
  return (
    <div class="stack narrow">
      <Heading title="Erasure" />
      <Form class="card fields" onSubmit={(values) => ask({ screen: "erasure", ...values })}>
        {!key.entityId && <Field label="Person's id" name="entity" value={entity} isId required wide />}
        {can("erase") && (
          <>
            <Field label="Request's ticket" name="ticket" value={ticket} />
            <button type="submit" class="primary">
              Review
            </button>
          </>
        )}
        {hasLedger && (
          <button type="submit" name="step" value="proof">
            Show proof
          </button>
        )}
      </Form>
      {!hasLedger && (
        <Notice tone="warn" title="This server keeps no ledger">
          <p>
            An erasure gets a receipt, but no proof, and a restored backup would undo it. Start it with
            --ledger.
          </p>
        </Notice>
      )}
      {entity === undefined ? (
        <Empty>
          Give the id of the person who asked to be forgotten. Nothing is erased until you confirm.
        </Empty>
      ) : (
        <>
          {receipts.map((receipt) => (
            <ReceiptCard key={receipt.at} entityId={entity} receipt={receipt} />
          ))}
          {step !== "proof" && can("erase") ? (
            <Steps key={`${timesAsked()} ${entity}`} entityId={entity} />
          ) : (
            hasLedger && <ProofCard entityId={entity} head={receipts.at(-1)?.ledgerHead} />
          )}
        </>
      )}
    </div>
  );
}
