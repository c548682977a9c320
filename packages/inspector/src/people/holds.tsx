import type { Hold } from "@casemem/core";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Summary, Wire } from "../api.js";
import { day } from "../format.js";
import { useSession } from "../session.js";
import { Loaded, useLoad } from "../ui/async.js";
import { Dialog, Field } from "../ui/forms.js";
import { Card } from "../ui/parts.js";

export function reachOf({ domain, caseId }: Wire<Hold>): string {
  return (
    [domain && `the domain ${domain}`, caseId && `the case ${caseId}`].filter(Boolean).join(", ") ||
    "everything"
  );
}

export function Holds({ entityId, summary }: { entityId: string; summary?: Summary }): JSX.Element {
  const { call, tenantId, can, key } = useSession();
  const entity = { tenantId, entityId };
  const holds = useLoad((signal) => call("listHolds", entity, signal), [entity]);
  const [open, setOpen] = useState<"new" | Wire<Hold>>();
  const close = (): void => setOpen(undefined);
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
      {open === "new" && (
        <Dialog
          title="Place a legal hold"
          verb="Place the hold"
          work={(values) => call("hold", { ...entity, ...values }).then(holds.reload)}
          onClose={close}
        >
          <p class="muted">
            What it covers cannot be erased or rewritten. Put no personal data in the reference.
          </p>
          <Field label="Matter or order" name="reference" required />
          <Field
            label="Only this domain"
            name="domain"
            required={key.domains !== undefined}
            choices={key.domains ?? summary?.byDomain.map(({ domain }) => domain)}
          />
          <Field label="Only this case" name="caseId" choices={summary?.byCase.map(({ caseId }) => caseId)} />
        </Dialog>
      )}
      {typeof open === "object" && (
        <Dialog
          title="Release this hold"
          verb="Release the hold"
          isDangerous
          work={() => call("releaseHold", { ...entity, holdId: open.holdId }).then(holds.reload)}
          onClose={close}
        >
          <p>
            <strong>{open.reference}</strong> covers {reachOf(open)}. Once it is released, an erasure or a
            purge can remove that.
          </p>
        </Dialog>
      )}
    </Card>
  );
}
