import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useSummary } from "../people/summary.js";
import { Timeline } from "../people/timeline.js";
import { go, hrefOf } from "../route.js";
import { useSession } from "../session.js";
import { Loaded, Problem, useLoad } from "../ui/async.js";
import { Field, Form, type Values } from "../ui/forms.js";
import { Empty, Heading } from "../ui/parts.js";
import { Answer } from "./answer.js";

function Asked({ domain }: { domain: string }): JSX.Element {
  const { call, tenantId, route, kept } = useSession();
  const { entity: entityId, q: question, memory: memoryId, thread: caseId, zone: timeZone, asOf } = route;
  const request = {
    ...{ tenantId, entityId, domain, question, memoryId, caseId, timeZone },
    asOf: asOf && `${asOf}T23:59:59.999Z`,
    topK: route.topK && Number(route.topK),
    maxChars: route.maxChars && Number(route.maxChars),
    profile: route.profile === undefined ? undefined : true,
  };
  const explained = useLoad((signal) => call("explainRecall", request, signal), [request, kept().askedAt]);
  return (
    <Loaded from={explained} doing="Recalling">
      {(value) => <Answer {...value} />}
    </Loaded>
  );
}

export function Recall(): JSX.Element {
  const { route, key, has, keep } = useSession();
  const {
    entity,
    q,
    memory,
    thread,
    topK,
    maxChars,
    zone,
    profile,
    domain = key.domains?.[0] ?? "chat",
  } = route;
  const counting = useSummary(entity);
  const summary = counting.done?.value;
  const [hasOptions] = useState((thread ?? topK ?? maxChars ?? zone ?? profile) !== undefined);
  function ask(values: Values): void {
    go({ screen: "recall", ...values, memory: (values.entity ?? entity) === entity ? memory : undefined });
    keep({ askedAt: Date.now() });
  }
  return (
    <>
      <Heading title="Recall" />
      <Form class="card stack" onSubmit={ask}>
        <div class="fields">
          {!key.entityId && <Field label="Person's id" name="entity" value={entity} required />}
          <Field
            label="Domain"
            name="domain"
            value={domain}
            choices={summary?.byDomain.map((row) => row.domain)}
            required
          />
          <Field label="The user's message" name="q" value={q} required wide />
          {has("history") && (
            <Field label="As of (end of day, UTC)" name="asOf" type="date" value={route.asOf} />
          )}
          <button type="submit" class="primary">
            Ask
          </button>
        </div>
        <details open={hasOptions}>
          <summary>The agent's options</summary>
          <div class="fields">
            <Field
              label="Only this thread"
              name="thread"
              value={thread}
              choices={summary?.byCase.map((row) => row.caseId)}
            />
            <Field
              label="Most items (topK)"
              name="topK"
              type="number"
              min={1}
              value={topK}
              placeholder="24"
            />
            <Field
              label="Budget (maxChars)"
              name="maxChars"
              type="number"
              min={1}
              value={maxChars}
              placeholder="4000"
            />
            <Field label="Time zone" name="zone" value={zone} placeholder="UTC" />
            <label class="choice">
              <input key={profile} type="checkbox" name="profile" defaultChecked={profile !== undefined} />
              Profile even with no match
            </label>
          </div>
        </details>
      </Form>
      {entity && q ? (
        <Asked domain={domain} />
      ) : (
        <Empty>
          {memory
            ? "Type a message, to learn whether it recalls the memory that you picked."
            : "Ask as the agent would, to see what it recalls and why. Nothing is stored."}
        </Empty>
      )}
      {q && counting.error !== undefined && (
        <Problem message={`Expired memories cannot be listed. ${counting.error}`} retry={counting.reload} />
      )}
      {entity && q && (
        <Timeline
          title="Expected another memory? Pick it"
          entityId={entity}
          summary={summary}
          actions={({ memoryId }) => <a href={hrefOf({ ...route, memory: memoryId })}>Why, or why not?</a>}
        />
      )}
    </>
  );
}
