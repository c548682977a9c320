import type { UndoneSafeguard } from "@casemem/admin";
import type { ComponentChildren, JSX } from "preact";
import type { LedgerCheck } from "../api.js";
import { shownId } from "../format.js";
import { ask } from "../route.js";
import { useSession } from "../session.js";
import { Check } from "../ui/check.js";
import { Field, Form } from "../ui/forms.js";
import { Facts, Notice, Paged, Table } from "../ui/parts.js";

const UNDONE: Record<UndoneSafeguard["kind"], string> = {
  hold: "A hold is missing",
  release: "A released hold is back",
  revoke: "A revocation of keys is missing",
};

function rowsOf({ survivors, unredacted, held, safeguards }: LedgerCheck): ComponentChildren[][] {
  const rows: { tenantId?: string; entityId?: string; state: string; memories?: number }[] = [
    ...survivors.map((row) => ({ ...row, state: "Erased or replaced, and back" })),
    ...unredacted.map((row) => ({ ...row, state: "Redacted words are back" })),
    ...held.map((row) => ({ ...row, state: `Back, under the hold ${row.reference}` })),
    ...safeguards.map((row) => ({
      ...row,
      state: [UNDONE[row.kind], row.reference ?? []].flat().join(": "),
    })),
  ];
  return rows.map(({ tenantId = "", entityId = "", state, memories }) => [
    shownId(tenantId),
    shownId(entityId),
    state,
    memories,
  ]);
}

/** The worst that was found. */
function Verdict({ found, where }: { found: LedgerCheck; where: string }): JSX.Element {
  const { ok, held, standing } = found;
  if (standing?.lacksEntries) {
    return (
      <Notice tone="bad" title="The ledger has lost entries from its end">
        <p>The store has followed it further than it now goes. Put back the whole ledger.</p>
      </Notice>
    );
  }
  if (standing?.isRestored) {
    return (
      <Notice tone="bad" title="The store was restored, and is behind its ledger">
        <p>It gives out no memories, to any tenant, until you run casemem ledger replay.</p>
      </Notice>
    );
  }
  if (!ok) {
    return (
      <Notice tone="bad" title="The store is not as the ledger says">
        <p>An erasure failed or is under way, or erased data was stored again. Run casemem ledger replay.</p>
      </Notice>
    );
  }
  if (held.length === 0)
    return <Notice tone="good" title={`Nothing that the ledger lists is back in ${where}`} />;
  return (
    <Notice tone="warn" title="Erased data is back, and a legal hold keeps it">
      <p>Run casemem ledger replay once the hold is released.</p>
    </Notice>
  );
}

function restoreOf({ standing }: LedgerCheck): string {
  if (standing === undefined)
    return "Not checked: this store does not note how far it has followed its ledger.";
  return standing.isRestored
    ? "One has undone what the ledger records."
    : "None has undone what the ledger records.";
}

function endOf({ standing }: LedgerCheck, receiptsHead: string | undefined): string {
  if (standing?.lacksEntries) return "It lacks entries that the store has followed.";
  if (receiptsHead) return "It has the entry on the receipt.";
  const checked = standing ? "It has all that the store has followed." : "Not checked.";
  return `${checked} Only a receipt's head shows a ledger that was restored with its store.`;
}

export function Ledger(): JSX.Element {
  const { call, tenantId, can, route } = useSession();
  const request = { tenantId: can("admin") ? undefined : tenantId, head: route.head };
  const where = can("admin") ? "any tenant" : shownId(tenantId);
  return (
    <>
      <Check load={(signal) => call("verifyLedger", request, signal)} doing="Checking the ledger">
        {(found) => (
          <>
            <Verdict {...{ found, where }} />
            {rowsOf(found).length > 0 && (
              <Paged name="findings" items={rowsOf(found)} size={10}>
                {(page) => <Table head={["Tenant", "Person", "State", "Memories"]} rows={page} />}
              </Paged>
            )}
            <Facts
              rows={{
                Tenants: can("admin")
                  ? "All were checked."
                  : `Only ${where} was checked. An admin key checks all.`,
                Restores: restoreOf(found),
                Chain: "Each entry is signed, and follows the one before it.",
                "Its end": endOf(found, route.head),
                Head: <code>{found.head}</code>,
              }}
            />
          </>
        )}
      </Check>
      <Form onSubmit={({ head }) => ask({ ...route, head })}>
        <Field label="Head on the latest receipt" name="head" value={route.head} wide />
        <button type="submit">Check the ledger</button>
      </Form>
    </>
  );
}
