import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Erasure } from "./erasure/erasure.js";
import { Health } from "./erasure/health.js";
import { shownId } from "./format.js";
import { Directory } from "./people/directory.js";
import { Person } from "./people/person.js";
import { Recall } from "./recall/recall.js";
import { go, hrefOf } from "./route.js";
import { type Session, useSession } from "./session.js";
import { useLoad } from "./ui/async.js";
import { Field, Form } from "./ui/forms.js";
import { Empty, Heading } from "./ui/parts.js";

function People(): JSX.Element {
  const { entity } = useSession().route;
  return entity === undefined ? <Directory /> : <Person key={entity} entityId={entity} />;
}

function screensFor({ can, key, hasLedger }: Session): { name: string; View: () => JSX.Element }[] {
  return [
    (can("read") || can("list") || can("hold")) && { name: "People", View: People },
    can("read") && { name: "Recall", View: Recall },
    !key.domains && (can("erase") || (can("list") && hasLedger)) && { name: "Erasure", View: Erasure },
    !key.domains && !key.entityId && (can("list") || can("admin")) && { name: "Health", View: Health },
  ].filter((screen) => screen !== false);
}

function TenantChoice({ screen }: { screen?: string }): JSX.Element {
  const { call, tenantId } = useSession();
  // They are only suggestions, so the field works without them.
  const choices = useLoad((signal) => call("listTenants", {}, signal), []).done?.value;
  return (
    <Form class="tenant" onSubmit={({ tenant }) => go({ screen, tenant })}>
      <Field label="Tenant" name="tenant" value={tenantId} choices={choices} isId required />
      <button type="submit">Switch</button>
    </Form>
  );
}

export function Shell({ signOut }: { signOut(): void }): JSX.Element {
  const session = useSession();
  const { key, route, tenantId, can } = session;
  const screens = screensFor(session);
  const shown = screens.find(({ name }) => name.toLowerCase() === route.screen) ?? screens[0];
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    // No id is in the title, which the browser's history shows.
    document.title = `${shown?.name ?? "Inspector"} · casemem`;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [shown?.name, route.entity, route.step]);
  return (
    <>
      <header>
        <span class="brand">casemem</span>
        <nav aria-label="Screens">
          {screens.map(({ name }) => (
            <a
              key={name}
              href={hrefOf({
                screen: name.toLowerCase(),
                entity: name === shown?.name ? undefined : route.entity,
              })}
              aria-current={name === shown?.name ? "page" : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
        {can("admin") ? <TenantChoice screen={route.screen} /> : <strong>{shownId(tenantId)}</strong>}
        <span class="muted" title={`This key can ${key.can.join(", ")}`}>
          {key.name}
        </span>
        <button type="button" onClick={signOut}>
          Sign out
        </button>
      </header>
      <main key={tenantId} ref={main} tabIndex={-1} class="stack">
        {shown ? (
          <shown.View />
        ) : (
          <>
            <Heading title="Nothing to show" />
            <Empty>
              This key can only {key.can.join(" and ")}. Sign in with one that can read, list or hold.
            </Empty>
          </>
        )}
      </main>
    </>
  );
}
