import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { postgresProgram } from "@casemem/testkit/servers";

import { expect, it, onTestFinished, vi } from "vitest";
import { openAt, startBackend } from "../../src/faults/backends.js";
import { installed } from "./installed.js";

const pathOf = ({ url }) => url.slice(url.indexOf(":") + 1);

/** Each takes a backup with the engine's own means, and resolves to the way to restore it. */
const BACKUPS = {
  async json(server) {
    copyFileSync(pathOf(server), `${pathOf(server)}.backup`);
    return () => copyFileSync(`${pathOf(server)}.backup`, pathOf(server));
  },
  async postgres({ url }) {
    const input = execFileSync(postgresProgram("pg_dump"), ["--clean", url]);
    return () => execFileSync(postgresProgram("psql"), ["-X", "-v", "ON_ERROR_STOP=1", url], { input });
  },
  async redis(server) {
    await server.command("SAVE");
    copyFileSync(join(server.dataDir, "dump.rdb"), join(server.dataDir, "backup"));
    return async () => {
      await server.crash();
      copyFileSync(join(server.dataDir, "backup"), join(server.dataDir, "dump.rdb"));
      await server.start();
    };
  },
};

const cases = Object.keys(BACKUPS).flatMap((name) => [0, 1].map((writes) => ({ name, writes })));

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
