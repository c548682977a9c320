import type { Proof, Receipt } from "@casemem/admin";
import type { JSX } from "preact";
import type { Wire } from "../api.js";
import { memoriesCounted, shownId, storeName, utc } from "../format.js";
import { hrefOf, timesAsked } from "../route.js";
import { useSession } from "../session.js";
import { Loaded, useLoad } from "../ui/async.js";
import { saveFile } from "../ui/files.js";
import { Card, Facts, Notice, type Tone } from "../ui/parts.js";

const VERDICTS: Record<Proof["verdict"], { tone: Tone; title: string }> = {
  erased: { tone: "good", title: "Proved: erased, recorded and still absent" },
  "nothing-found": {
    tone: "warn",
    title: "Nothing found: no recorded erasure removed anything under this id",
  },
  "not-proved": { tone: "bad", title: "Not proved" },
};

function Print(): JSX.Element {
  return (
    <button type="button" onClick={() => print()}>
      Print
    </button>
  );
}

export function ReceiptCard({
  entityId,
  receipt,
}: {
  entityId: string;
  receipt: Wire<Receipt>;
}): JSX.Element {
  const { tenantId } = useSession();
  return (
    <Card title="Receipt" aside={<Print />}>
      <Facts
        rows={{
          Person: shownId(entityId),
          Tenant: shownId(tenantId),
          [receipt.kind === "rectify" ? "Rectified" : "Erased"]: memoriesCounted(receipt.erased),
          Ticket: receipt.reference,
          By: receipt.actor,
          At: utc(receipt.at),
          Store: storeName(receipt),
          "Ledger head": receipt.ledgerHead ? <code>{receipt.ledgerHead}</code> : "Not recorded in a ledger",
        }}
      />
      {receipt.erased === 0 && <Notice tone="warn" title="This erasure found nothing under this id." />}
      {receipt.residue && (
        <Notice tone="warn" title="This backend may keep a readable copy of what it erases." />
      )}
    </Card>
  );
}

/** With the `head` of a receipt, a ledger that has since lost that entry proves nothing. */
export function ProofCard({ entityId, head }: { entityId: string; head?: string }): JSX.Element {
  const { call, tenantId } = useSession();
  const request = { tenantId, entityId, head };
  const proof = useLoad((signal) => call("proveErasure", request, signal), [request, timesAsked()]);
  const report = proof.done?.value.report;
  const actions = report !== undefined && (
    <span class="actions">
      <button type="button" onClick={() => saveFile(`${entityId}-report.txt`, new Blob([report]))}>
        Save as text
      </button>
      <Print />
    </span>
  );
  return (
    <Card title="Proof" aside={actions}>
      <Loaded from={proof} doing="Checking the ledger and the store">
        {({ verdict, problems, similarIds }) => (
          <>
            <Notice {...VERDICTS[verdict]}>
              {problems.map((problem) => (
                <p key={problem}>{problem}</p>
              ))}
              {similarIds.map((entity) => (
                <a key={entity} href={hrefOf({ screen: "erasure", entity })}>
                  Review {shownId(entity)}
                </a>
              ))}
            </Notice>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: on a phone it scrolls, which takes the focus */}
            <pre class="report" tabIndex={0}>
              {report}
            </pre>
          </>
        )}
      </Loaded>
    </Card>
  );
}
