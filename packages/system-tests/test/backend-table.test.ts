import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describeLadder, openStore } from "@casemem/core/container";
import { createKey, memoryServer } from "@casemem/server";
import { listen } from "@casemem/server/internal";
import {
  fakeGraphiti,
  fakeHindsight,
  fakeHoncho,
  fakeMem0,
  KEY,
  serve,
} from "@casemem/test-support/services";
import { temporaryPath } from "@casemem/test-support/sqlite";
import { optionalServer, startPostgres, startRedis } from "@casemem/testkit/servers";
import { expect, it, onTestFinished } from "vitest";

// This package depends on every backend, so the ladder discovers them all from its manifest.
const appDir = join(import.meta.dirname, "..");
const words = (cell) => cell.replaceAll("`", "").split(", ");

const table = readFileSync(join(appDir, "../../docs/backends.md"), "utf8")
  .replace(/ +/g, " ")
  .split("\n")
  .filter((line) => /^\| `\w+` \| \d+ \| `/.test(line))
  .map((line) => line.slice(2, -2).split(" | ").map(words));

// "as json" stands for the other capabilities in that row.
const othersOf = (backend) =>
  table
    .find(([[name]]) => name === backend)
    .at(-1)
    .flatMap((word) => (word.startsWith("as ") ? othersOf(word.slice(3)) : word));

const rows = table.map(([[name], [priority], schemes, erases, [search]]) => {
  const erasures = erases.map((kind) => (kind === "id" ? "erase-by-id" : `erase-${kind}`));
  const capabilities = [...erasures, `${search}-search`, ...othersOf(name)].sort();
  return { name, priority: Number(priority), schemes, capabilities };
});

async function urlOfServer(start) {
  const server = await optionalServer(start);
  if (server) onTestFinished(() => server.stop());
  return server?.url;
}

const secret = "a secret that is only for tests";
const URLS = {
  inmem: () => "inmem:",
  json: () => `json:${temporaryPath()}`,
  sqlite: () => `sqlite:${temporaryPath()}`,
  postgres: () => urlOfServer(startPostgres),
  redis: () => urlOfServer(startRedis),
  async remote() {
    const store = await openStore({ appDir, url: URLS.sqlite(), env: {} });
    const { url, close } = await listen(memoryServer(store, { secret }), "127.0.0.1", 0);
    onTestFinished(() => close().then(() => store.close()));
    return `casemem+${url}`;
  },
  mem0: async () => `mem0+${(await serve(fakeMem0())).url}`,
  honcho: async () => `honcho+${(await serve(fakeHoncho())).url}`,
  hindsight: async () => `hindsight+${(await serve(fakeHindsight())).url}`,
  graphiti: async () => `graphiti+${(await serve(fakeGraphiti())).url}?domains=chat`,
};

it("lists every backend package, with the priority and schemes that the ladder finds", async () => {
  const packages = readdirSync(join(appDir, "..")).filter((folder) => folder.startsWith("memory-"));
  expect(rows.map(({ name }) => `memory-${name}`).sort()).toEqual(packages.sort());
  const { candidates } = await describeLadder({ appDir, env: {} });
  expect(candidates).toMatchObject(
    rows.toReversed().map(({ name, priority, schemes }) => ({ name, priority, schemes })),
  );
});

it.for(rows)("gives the capabilities that $name declares", async ({ name, capabilities }, { skip }) => {
  const url = await URLS[name]();
  if (!url) skip(`no ${name} server`);
  const apiKey =
    name === "remote" ? (await createKey({ tenantId: "acme", can: ["read"] }, { secret })).key : KEY;
  const store = await openStore({ appDir, url, env: {}, apiKey });
  await store.close();
  expect(store.backend).toBe(name);
  expect([...store.capabilities].sort()).toEqual(capabilities);
});
