import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Summary } from "../api.js";
import { shownId } from "../format.js";
import { useSummary } from "../people/summary.js";
import { Timeline } from "../people/timeline.js";
import { ask, hrefOf, timesAsked } from "../route.js";
import { useSession } from "../session.js";
import { Loaded, Problem, useLoad } from "../ui/async.js";
import { Field, Form, type Values } from "../ui/forms.js";
import { Empty, Heading } from "../ui/parts.js";
import { Answer } from "./answer.js";

/** The agent's default, unless the person has memories only elsewhere. */
function likelyDomain({ byDomain }: Summary): string | undefined {
  const largestFirst = byDomain.toSorted((a, b) => b.current - a.current).map(({ domain }) => domain);
  return largestFirst.includes("chat") ? "chat" : largestFirst[0];
}

function Asked({ domain }: { domain: string }): JSX.Element {
  const { call, tenantId, route } = useSession();
  const { entity: entityId, q: question, memory: memoryId, thread: caseId, zone: timeZone, asOf } = route;
  const request = {
    ...{ tenantId, entityId, domain, question, memoryId, caseId, timeZone },
    asOf: asOf && `${asOf}T23:59:59.999Z`,
    topK: route.topK && Number(route.topK),
    maxChars: route.maxChars && Number(route.maxChars),
    profile: route.profile === undefined ? undefined : true,
  };
  const explained = useLoad((signal) => call("explainRecall", request, signal), [request, timesAsked()]);
  return (
    <Loaded from={explained} doing="Recalling">
      {(value) => <Answer {...value} />}
    </Loaded>
  );
}

export function Recall(): JSX.Element {
  const { route, key, has } = useSession();
  const { entity, q, memory, thread, topK, maxChars, zone, profile } = route;
  const counting = useSummary(entity);
  const summary = counting.done?.value;
  const domain = route.domain ?? (summary && likelyDomain(summary)) ?? key.domains?.[0] ?? "chat";
  const isDomainKnown = (route.domain ?? counting.done ?? counting.error) !== undefined;
  const [hasOptions] = useState((thread ?? topK ?? maxChars ?? zone ?? profile) !== undefined);
  const submit = (values: Values): void =>
    ask({ screen: "recall", ...values, memory: (values.entity ?? entity) === entity ? memory : undefined });
  return (
    <>
      <Heading title="Recall" />
      <Form class="card stack" onSubmit={submit}>
        <div class="fields">
          {!key.entityId && <Field label="Person's id" name="entity" value={entity} isId required />}
          <Field
            label="Domain"
            name="domain"
            value={route.domain}
            placeholder={shownId(domain)}
            choices={summary?.byDomain.map((row) => row.domain)}
            isId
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
              isId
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
        isDomainKnown && <Asked domain={domain} />
      ) : (
        <Empty>
          {memory
            ? "Type a message, to learn whether it recalls the memory that you picked."
            : "Ask as the agent would, to see what it recalls and why. Nothing is stored."}
        </Empty>
      )}
      {q && counting.error !== undefined && (
        <Problem
          message={`Expired or restricted memories cannot be listed. ${counting.error}`}
          retry={counting.reload}
        />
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
