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

function Covered({ hold: { entityId, domain, caseId, restrict } }: { hold: Wire<Hold> }): JSX.Element {
  return (
    <Loaded from={useSummary(entityId, { domain, caseId })} doing="Counting">
      {(summary) =>
        summary === undefined ? (
          <p>This key cannot count what it covers.</p>
        ) : summary.memories > 0 ? (
          <p>That is {memoriesCounted(summary.memories)} now.</p>
        ) : restrict && (domain ?? caseId) === undefined ? (
          <p>Nothing is remembered under this id, and nothing will be.</p>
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

const KINDS = {
  hold: {
    ...{ title: "Place a legal hold", verb: "Place the hold", label: "Matter or order" },
    effect: "What it covers cannot be erased or rewritten.",
  },
  restriction: {
    ...{ title: "Restrict this person's memories", verb: "Place the restriction", label: "Ticket number" },
    effect:
      "What it covers is kept and never recalled, and nothing new is stored there. To erase or correct it, release the restriction first.",
  },
};
type Kind = keyof typeof KINDS;

function Place(props: DialogProps & { kind: Kind; summary?: Summary }): JSX.Element {
  const { entityId, kind, summary, onChanged, onClose } = props;
  const { title, verb, label, effect } = KINDS[kind];
  const restrict = kind === "restriction" || undefined;
  const { call, tenantId, key } = useSession();
  const [idFor, isInPlace] = [useRequestId(), useCheck(props)];
  const work = (values: Values) =>
    call("hold", { tenantId, entityId, ...values, restrict, holdId: idFor(values) }).then(onChanged);
  const look = async (values: Values) =>
    (await isInPlace(idFor(values)))
      ? `The ${kind} is in place.`
      : "It is not there yet. It is safe to try again.";
  return (
    <Dialog {...{ title, verb, work, look, onClose }}>
      <p class="muted">{effect} Put no personal data in the reference.</p>
      <Field label={label} name="reference" required />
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
  const kind: Kind = hold.restrict ? "restriction" : "hold";
  return (
    <Dialog
      title={`Release this ${kind}`}
      verb={`Release the ${kind}`}
      isDangerous
      {...{ work, look, onClose }}
    >
      <p>
        <strong>{hold.reference}</strong> covers {reachOf(hold)}. Once it is released, an erasure or a purge
        can remove that{hold.restrict && ", and agents recall it again"}.
      </p>
    </Dialog>
  );
}

export function Holds(props: { entityId: string; summary?: Summary; onChanged(): void }): JSX.Element {
  const { entityId, summary } = props;
  const { call, tenantId, can, has, key } = useSession();
  const entity = { tenantId, entityId };
  const holds = useLoad((signal) => call("listHolds", entity, signal), [entity]);
  const [open, setOpen] = useState<Kind | Wire<Hold>>();
  function onChanged(): void {
    holds.reload();
    props.onChanged();
  }
  const dialog = { entityId, onChanged, onClose: () => setOpen(undefined) };
  const mayRelease = ({ domain }: Wire<Hold>): boolean =>
    can("hold") && (!key.domains || domain !== undefined);
  const place = can("hold") && (
    <span class="actions">
      <button type="button" onClick={() => setOpen("hold")}>
        Place a hold
      </button>
      {has("restriction") && (
        <button type="button" onClick={() => setOpen("restriction")}>
          Restrict
        </button>
      )}
    </span>
  );
  return (
    <Card title="Legal holds and restrictions" aside={place}>
      <Loaded from={holds} doing="Reading holds">
        {(found) =>
          found.length === 0 ? (
            <p class="muted">None.</p>
          ) : (
            found.map((hold) => (
              <div key={hold.holdId} class="notice warn">
                <strong>{hold.reference}</strong>
                <p>
                  {hold.restrict ? "Restricts" : "Covers"} {reachOf(hold)}, since {day(hold.createdAt)}.
                </p>
                <Covered key={summary?.memories} hold={hold} />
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
      {typeof open === "string" && <Place {...dialog} kind={open} summary={summary} />}
      {typeof open === "object" && <Release {...dialog} hold={open} />}
    </Card>
  );
}
