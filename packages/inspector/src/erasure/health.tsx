import type { JSX } from "preact";
import { counted, memoriesCounted, number, shownId, storeName } from "../format.js";
import { go } from "../route.js";
import { useSession } from "../session.js";
import { Loaded, useLoad } from "../ui/async.js";
import { Field, Form } from "../ui/forms.js";
import { Card, Facts, Heading, Notice, Paged, Table } from "../ui/parts.js";

const DAY_MS = 86_400_000;

function Ledger(): JSX.Element {
  const { call, tenantId } = useSession();
  return (
    <Loaded
      from={useLoad((signal) => call("verifyLedger", { tenantId }, signal), [])}
      doing="Checking the ledger"
    >
      {({ ok, head, survivors, unredacted, held }) => {
        const rows = [
          ...survivors.map((row) => [shownId(row.entityId), "Erased, and back", row.memories]),
          ...unredacted.map((row) => [shownId(row.entityId), "Redacted words are back", row.memories]),
          ...held.map((row) => [shownId(row.entityId), `Kept by the hold ${row.reference}`, row.memories]),
        ];
        return (
          <>
            {ok ? (
              <Notice tone="good" title="The chain is whole, and nothing erased is back" />
            ) : (
              <Notice tone="bad" title="Erased data is back">
                <p>A backup may have been restored. Run casemem ledger replay.</p>
              </Notice>
            )}
            <Facts rows={{ Head: <code>{head}</code> }} />
            {rows.length > 0 && (
              <Paged name="findings" items={rows} size={10}>
                {(page) => <Table head={["Person", "State", "Memories"]} rows={page} />}
              </Paged>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Purged({ days, domain }: { days?: string; domain?: string }): JSX.Element {
  const { call, tenantId } = useSession();
  function count(signal: AbortSignal): Promise<number> {
    const rule = days ? { createdBefore: new Date(Date.now() - Number(days) * DAY_MS) } : { expired: true };
    return call("countErasure", { kind: "purge", tenantId, domain, ...rule }, signal);
  }
  return (
    <Loaded from={useLoad(count, [days, domain])} doing="Counting">
      {(total) => (
        <div role="status">
          <p class="big">{memoriesCounted(total)}</p>
          <p class="muted">
            would go in a purge of{" "}
            {days ? `what is older than ${counted(Number(days), "day")}` : "what has expired"}. Held memories
            are left out. To remove them, run <code>casemem purge</code>.
          </p>
        </div>
      )}
    </Loaded>
  );
}

function Doctor(): JSX.Element {
  const { call } = useSession();
  return (
    <Loaded from={useLoad((signal) => call("checkHealth", {}, signal), [])} doing="Checking the store">
      {({ findings, backend, location, latencyMs, schemaVersion }) => (
        <>
          {findings.length === 0 && <Notice tone="good" title="No findings" />}
          {findings.map(({ severity, problem, remedy }) => (
            <Notice key={problem} tone={severity === "error" ? "bad" : "warn"} title={problem}>
              <p>{remedy}</p>
            </Notice>
          ))}
          <Facts
            rows={{
              Store: storeName({ backend, location }),
              Format: schemaVersion,
              "Answered in": `${number(latencyMs)} ms`,
            }}
          />
        </>
      )}
    </Loaded>
  );
}

export function Health(): JSX.Element {
  const { can, has, hasLedger, route } = useSession();
  const { days, domain } = route;
  return (
    <div class="stack narrow">
      <Heading title="Health" />
      {can("list") && (
        <Card title="Erasure ledger">
          {hasLedger ? (
            <Ledger />
          ) : (
            <Notice tone="warn" title="This server keeps none. Start it with --ledger." />
          )}
        </Card>
      )}
      {can("list", "erase") && has("purge") && (
        <Card title="Try a retention rule">
          <Form onSubmit={(values) => go({ screen: "health", ...values })}>
            <Field label="Older than, in days" name="days" type="number" min={1} value={days} />
            <Field label="Only this domain" name="domain" value={domain} />
            <button type="submit">Count</button>
          </Form>
          <Purged days={days} domain={domain} />
        </Card>
      )}
      <Card title="Doctor">
        {can("admin") ? <Doctor /> : <p class="muted">Its findings take an admin key.</p>}
      </Card>
    </div>
  );
}
