import type { VerifyReport } from "@casemem/admin";
import type { JSX } from "preact";
import { shownId } from "../format.js";
import { ask } from "../route.js";
import { useSession } from "../session.js";
import { Check } from "../ui/check.js";
import { Field, Form } from "../ui/forms.js";
import { Facts, Notice, Paged, Table } from "../ui/parts.js";

type Found = Pick<VerifyReport, "ok" | "survivors" | "unredacted" | "held" | "safeguards">;

function Findings({
  ok,
  survivors,
  unredacted,
  held,
  safeguards,
  where,
}: Found & { where: string }): JSX.Element {
  const rows = [
    ...survivors.map((row) => ({ ...row, state: "Erased, and back" })),
    ...unredacted.map((row) => ({ ...row, state: "Redacted words are back" })),
    ...held.map((row) => ({ ...row, state: `Back, under the hold ${row.reference}` })),
  ].map(({ tenantId, entityId, state, memories }) => [shownId(tenantId), shownId(entityId), state, memories]);
  if (ok && rows.length === 0)
    return <Notice tone="good" title={`Nothing that the ledger lists is back in ${where}`} />;
  return (
    <>
      {ok ? (
        <Notice tone="warn" title="Erased data is back, and a legal hold keeps it">
          <p>Run casemem ledger replay once the hold is released.</p>
        </Notice>
      ) : (
        <Notice
          tone="bad"
          title={
            survivors.length + unredacted.length > 0
              ? "Erased data is back"
              : "The store is behind its ledger"
          }
        >
          {safeguards.length > 0 && (
            <p>Holds, releases or revoked keys that are undone: {safeguards.length}</p>
          )}
          <p>A backup may have been restored. Run casemem ledger replay.</p>
        </Notice>
      )}
      {rows.length > 0 && (
        <Paged name="findings" items={rows} size={10}>
          {(page) => <Table head={["Tenant", "Person", "State", "Memories"]} rows={page} />}
        </Paged>
      )}
    </>
  );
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
            <Findings {...found} where={where} />
            <Facts
              rows={{
                Tenants: can("admin")
                  ? "All were checked."
                  : `Only ${where} was checked. An admin key checks all.`,
                Chain: "Each entry is signed, and follows the one before it.",
                "Its end": route.head
                  ? "It has the entry on the receipt."
                  : "Not checked for lost entries. Give the head on the latest receipt.",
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
