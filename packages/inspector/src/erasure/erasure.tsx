import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { memoriesCounted, shownId } from "../format.js";
import { Totals, useSummary } from "../people/summary.js";
import { go, hrefOf } from "../route.js";
import { useSession } from "../session.js";
import { Loaded, Outcome, useAction, useLoad } from "../ui/async.js";
import { Field, Form, type Values } from "../ui/forms.js";
import { Card, Empty, Heading, Notice, Paged, Table } from "../ui/parts.js";
import { Mentions } from "./mentions.js";
import { ProofCard, ReceiptCard } from "./records.js";

function Steps({ entityId }: { entityId: string }): JSX.Element {
  const { call, tenantId, route, can, key, keep } = useSession();
  const erasure = { kind: "eraseEntity", tenantId, entityId };
  // A dry run is refused where the erasure would be, as under a hold.
  const count = useLoad((signal) => call("countErasure", erasure, signal), []);
  const summary = useSummary(entityId).done?.value;
  const [typed, setTyped] = useState("");
  const erasing = useAction();
  const erase = ({ reference }: Values): void =>
    erasing.run(async () => {
      const { receipt } = await call("eraseWithReceipt", { erasure, reference });
      // The user may have gone on to another tenant meanwhile.
      const tenant = route.tenant;
      go({ screen: "erasure", tenant, entity: entityId, ticket: reference, step: "proof" });
      keep({ receipt });
    });
  return (
    <>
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
                rows={page.map((row) => [row.domain, row.cases, row.memories])}
              />
            )}
          </Paged>
        )}
      </Card>
      <Card title="2. Mentions by others">
        {can("read", "list") && !key.entityId ? (
          <Mentions entityId={entityId} />
        ) : (
          <p class="muted">Looking for mentions takes a key that can read and list the whole tenant.</p>
        )}
      </Card>
      <Card title="3. Confirm">
        <p class="muted">
          This cannot be undone. Type <code>{shownId(entityId)}</code> to confirm.
        </p>
        <Form onSubmit={erase}>
          <Field label="The id again" name="typed" onInput={setTyped} required wide />
          <Field label="Ticket number" name="reference" value={route.ticket} required />
          <button type="submit" class="danger" disabled={typed !== shownId(entityId) || !count.done}>
            Erase {count.done && memoriesCounted(count.done.value)}
          </button>
        </Form>
        <Outcome of={erasing} doing="Erasing" />
      </Card>
    </>
  );
}

export function Erasure(): JSX.Element {
  const { route, can, key, hasLedger, kept, keep } = useSession();
  const { entity, ticket, step } = route;
  const { receipt, askedAt } = kept();
  function open(values: Values): void {
    go({ screen: "erasure", ...values });
    keep({ askedAt: Date.now() });
  }
  return (
    <div class="stack narrow">
      <Heading title="Erasure" />
      <Form class="card fields" onSubmit={open}>
        {!key.entityId && <Field label="Person's id" name="entity" value={entity} required wide />}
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
      ) : step === "proof" || !can("erase") ? (
        <>
          {receipt && <ReceiptCard entityId={entity} receipt={receipt} />}
          {hasLedger && <ProofCard key={askedAt} entityId={entity} />}
        </>
      ) : (
        <Steps key={entity} entityId={entity} />
      )}
    </div>
  );
}
