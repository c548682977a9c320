import type { Receipt } from "@casemem/admin";
import type { JSX } from "preact";
import type { ServedProof, Wire } from "../api.js";
import { memoriesCounted, number, shownId, storeName, utc } from "../format.js";
import { reachOf } from "../people/holds.js";
import { useSession } from "../session.js";
import { Loaded, useLoad } from "../ui/async.js";
import { Card, Facts, Notice, Table } from "../ui/parts.js";

export function ReceiptCard({
  entityId,
  receipt,
}: {
  entityId: string;
  receipt: Wire<Receipt>;
}): JSX.Element {
  return (
    <Card title="Receipt">
      <Facts
        rows={{
          Person: shownId(entityId),
          Erased: memoriesCounted(receipt.erased),
          Ticket: receipt.reference,
          By: receipt.actor,
          At: utc(receipt.at),
          Store: storeName(receipt),
          "Ledger head": receipt.ledgerHead ? <code>{receipt.ledgerHead}</code> : "Not recorded in a ledger",
        }}
      />
      {receipt.residue && (
        <Notice tone="warn" title="This backend may keep a readable copy of what it erases." />
      )}
    </Card>
  );
}

function resultOf({ outcome, kind, whole, memories = 0 }: Wire<ServedProof>["entries"][number]): string {
  const done = kind === "redact" ? "Redacted in" : whole ? "Erased whole:" : "Erased in part:";
  return {
    done: `${done} ${memoriesCounted(memories)}`,
    unconfirmed: "Begun, with no outcome confirmed",
    refused: "Refused",
    held: "Refused by a legal hold",
  }[outcome];
}

function ProofView({ proof }: { proof: Wire<ServedProof> }): JSX.Element {
  const { ok, entries, present, holds } = proof;
  const foundNothing = ok && entries.every(({ kind, memories }) => kind === "redact" || memories === 0);
  return (
    <>
      <Notice
        tone={ok ? "good" : "bad"}
        title={ok ? "Proved: erased, recorded and still absent" : "Not proved"}
      >
        {proof.problems.map((problem) => (
          <p key={problem}>{problem}</p>
        ))}
        {foundNothing && <p>No erasure found a memory under this id. Check that it is the right one.</p>}
      </Notice>
      <Facts
        rows={{
          Person: shownId(proof.entityId),
          Tenant: proof.tenantId,
          Store: storeName(proof),
          Checked: utc(proof.at),
          "Still stored": memoriesCounted(present.covered + present.held + present.other),
          "Redacted words that are back": number(present.unredacted + present.unredactedHeld),
          "Legal holds": holds.map((hold) => `${hold.reference}, on ${reachOf(hold)}`).join("; ") || "None",
          Ledger: (
            <p>
              Its chain is whole. Its head is
              <br />
              <code>{proof.head}</code>
            </p>
          ),
        }}
      />
      {entries.length > 0 && (
        <Table
          head={["Entry", "Time", "Ticket", "Result"]}
          rows={entries.map((entry) => [String(entry.seq), utc(entry.at), entry.reference, resultOf(entry)])}
        />
      )}
      <h3>Beyond the reach of this proof</h3>
      <ul class="bullets">
        {proof.beyondReach.map((place) => (
          <li key={place}>{place}</li>
        ))}
      </ul>
    </>
  );
}

export function ProofCard({ entityId }: { entityId: string }): JSX.Element {
  const { call, tenantId } = useSession();
  const proof = useLoad((signal) => call("proveErasure", { tenantId, entityId }, signal), [entityId]);
  const printer = proof.done && (
    <button type="button" onClick={() => print()}>
      Print
    </button>
  );
  return (
    <Card title="Proof of erasure" aside={printer}>
      <Loaded from={proof} doing="Checking the ledger and the store">
        {(value) => <ProofView proof={value} />}
      </Loaded>
    </Card>
  );
}
