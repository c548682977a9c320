import type { JSX } from "preact";
import { counted, memoriesCounted, number, shownId, storeName } from "../format.js";
import { ask } from "../route.js";
import { useSession } from "../session.js";
import { Check } from "../ui/check.js";
import { Field, Form } from "../ui/forms.js";
import { Card, Facts, Heading, Notice } from "../ui/parts.js";
import { Ledger } from "./ledger.js";

const DAY_MS = 86_400_000;

function Purged({ days, domain }: { days?: string; domain?: string }): JSX.Element {
  const { call, tenantId } = useSession();
  function count(signal: AbortSignal): Promise<number> {
    const rule = days ? { createdBefore: new Date(Date.now() - Number(days) * DAY_MS) } : { expired: true };
    return call("countErasure", { kind: "purge", tenantId, domain, ...rule }, signal);
  }
  return (
    <Check load={count} doing="Counting">
      {(total) => (
        <div role="status">
          <p class="big">{memoriesCounted(total)}</p>
          <p class="muted">
            would go in a purge of{" "}
            {days ? `what is older than ${counted(Number(days), "day")}` : "what has expired"}
            {domain && ` in the domain ${shownId(domain)}`}. A purge leaves held memories. To make one, run{" "}
            <code>casemem purge</code>.
          </p>
        </div>
      )}
    </Check>
  );
}

function Doctor(): JSX.Element {
  const { call } = useSession();
  return (
    <Check load={(signal) => call("checkHealth", {}, signal)} doing="Checking the store">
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
    </Check>
  );
}

export function Health(): JSX.Element {
  const { can, has, hasLedger, route } = useSession();
  const { days, domain } = route;
  return (
    <div class="stack narrow">
      <Heading title="Health">
        <button type="button" onClick={() => ask(route)}>
          Check again
        </button>
      </Heading>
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
          <Form onSubmit={(values) => ask({ ...route, ...values })}>
            <Field label="Older than, in days" name="days" type="number" min={1} value={days} />
            <Field label="Only this domain" name="domain" value={domain} isId />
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
