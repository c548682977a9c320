import type { Hold } from "@casemem/core";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Summary, Wire } from "../api.js";
import { day, memoriesCounted, shownId } from "../format.js";
import { useSession } from "../session.js";
import { Loaded, useLoad } from "../ui/async.js";
import { Dialog, Field, useRequestId, type Values } from "../ui/forms.js";
import { Card } from "../ui/parts.js";
import { useSummary } from "./summary.js";

function reachOf({ domain, caseId }: Wire<Hold>): string {
  return (
    [domain && `the domain ${shownId(domain)}`, caseId && `the case ${shownId(caseId)}`]
      .filter(Boolean)
      .join(", ") || "everything"
  );
}

function Covered({ hold: { entityId, domain, caseId } }: { hold: Wire<Hold> }): JSX.Element {
  return (
    <Loaded from={useSummary(entityId, { domain, caseId })} doing="Counting">
      {(summary) =>
        summary === undefined ? (
          <p>This key cannot count what it covers.</p>
        ) : summary.memories > 0 ? (
          <p>That is {memoriesCounted(summary.memories)} now.</p>
        ) : (
          <strong>That is no memory now.{(domain ?? caseId) && " Check the spelling."}</strong>
        )
      }
    </Loaded>
  );
}

type DialogProps = { entityId: string; onChanged(): void; onClose(): void };

/** Whether the hold is in place, as the store now has it. */
function useCheck({ entityId, onChanged }: DialogProps): (holdId: string) => Promise<boolean> {
  const { call, tenantId } = useSession();
  return async (holdId) => {
    onChanged();
    return (await call("listHolds", { tenantId, entityId })).some((hold) => hold.holdId === holdId);
  };
}

function Place(props: DialogProps & { summary?: Summary }): JSX.Element {
  const { entityId, summary, onChanged, onClose } = props;
  const { call, tenantId, key } = useSession();
  const [idFor, isInPlace] = [useRequestId(), useCheck(props)];
  const work = (values: Values) =>
    call("hold", { tenantId, entityId, ...values, holdId: idFor(values) }).then(onChanged);
  const look = async (values: Values) =>
    (await isInPlace(idFor(values)))
      ? "The hold is in place."
      : "It is not there yet. It is safe to try again.";
  return (
    <Dialog title="Place a legal hold" verb="Place the hold" {...{ work, look, onClose }}>
      <p class="muted">
        What it covers cannot be erased or rewritten. Put no personal data in the reference.
      </p>
      <Field label="Matter or order" name="reference" required />
      <Field
        label="Only this domain"
        name="domain"
        isId
        required={key.domains !== undefined}
        choices={key.domains ?? summary?.byDomain.map(({ domain }) => domain)}
      />
      <Field
        label="Only this case"
        name="caseId"
        isId
        choices={summary?.byCase.map(({ caseId }) => caseId)}
      />
    </Dialog>
  );
}

function Release(props: DialogProps & { hold: Wire<Hold> }): JSX.Element {
  const { entityId, hold, onChanged, onClose } = props;
  const { call, tenantId } = useSession();
  const isInPlace = useCheck(props);
  const work = () => call("releaseHold", { tenantId, entityId, holdId: hold.holdId }).then(onChanged);
  const look = async () =>
    (await isInPlace(hold.holdId)) ? "It is still in place. It is safe to try again." : "It is released.";
  return (
    <Dialog title="Release this hold" verb="Release the hold" isDangerous {...{ work, look, onClose }}>
      <p>
        <strong>{hold.reference}</strong> covers {reachOf(hold)}. Once it is released, an erasure or a purge
        can remove that.
      </p>
    </Dialog>
  );
}

export function Holds({ entityId, summary }: { entityId: string; summary?: Summary }): JSX.Element {
  const { call, tenantId, can, key } = useSession();
  const entity = { tenantId, entityId };
  const holds = useLoad((signal) => call("listHolds", entity, signal), [entity]);
  const [open, setOpen] = useState<"new" | Wire<Hold>>();
  const dialog = { entityId, onChanged: holds.reload, onClose: () => setOpen(undefined) };
  const mayRelease = ({ domain }: Wire<Hold>): boolean =>
    can("hold") && (!key.domains || domain !== undefined);
  const place = can("hold") && (
    <button type="button" onClick={() => setOpen("new")}>
      Place a hold
    </button>
  );
  return (
    <Card title="Legal holds" aside={place}>
      <Loaded from={holds} doing="Reading holds">
        {(found) =>
          found.length === 0 ? (
            <p class="muted">None.</p>
          ) : (
            found.map((hold) => (
              <div key={hold.holdId} class="notice warn">
                <strong>{hold.reference}</strong>
                <p>
                  Covers {reachOf(hold)}, since {day(hold.createdAt)}.
                </p>
                <Covered hold={hold} />
                {mayRelease(hold) && (
                  <button type="button" onClick={() => setOpen(hold)}>
                    Release
                  </button>
                )}
              </div>
            ))
          )
        }
      </Loaded>
      {open === "new" && <Place {...dialog} summary={summary} />}
      {typeof open === "object" && <Release {...dialog} hold={open} />}
    </Card>
  );
}
