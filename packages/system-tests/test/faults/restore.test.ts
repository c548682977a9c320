import { expect, it, onTestFinished, vi } from "vitest";
import { openAt, startBackend } from "../../src/faults/backends.js";
import { BACKUPS } from "../../src/faults/backups.js";
import { restoredHistories } from "../../src/faults/restores.js";
import { installed } from "./installed.js";

const cases = ["json", "postgres", "redis"].flatMap((name) => [0, 1].map((writes) => ({ name, writes })));

// One later write brings the entity back to the very position that the index remembers.
it.for(cases)(
  "a warm index notices $name restored under it and $writes writes since",
  async ({ name, writes }, { skip }) => {
    skip(!installed(name));
    const server = await startBackend(name);
    onTestFinished(() => server.stop());
    const [running, other] = [await openAt(server.url), await openAt(server.url)];
    onTestFinished(() => Promise.all([running.close(), other.close()]));
    const scope = { tenantId: "acme", domain: "chat" };
    const ask = async (question) =>
      (await running.query({ ...scope, entityIds: ["ann"], question })).map(({ text }) => text);

    await running.store({ ...scope, entityId: "ann", text: "apples" });
    const restore = await BACKUPS[name](server);
    await running.store({ ...scope, entityId: "ann", text: "bananas" });
    expect(await ask("bananas")).toEqual(["bananas"]);

    await restore();
    await vi.waitFor(() => other.listTenants(), 10_000);
    for (let i = 0; i < writes; i++) await other.store({ ...scope, entityId: "ann", text: "cherries" });
    expect(await ask("bananas")).toEqual([]);
    expect(await ask("cherries")).toHaveLength(writes);
    expect(await ask("apples")).toEqual(["apples"]);
  },
);

it.for(["json", "postgres", "redis"])(
  "on %s, one replay puts a restored history right",
  async (name, { skip }) => {
    skip(!installed(name));
    expect(await restoredHistories(name, 2, 1)).toMatchObject({ histories: 2, violations: [] });
  },
);
