import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "@casemem/core/container";
import inmem from "@casemem/memory-inmem";
import json from "@casemem/memory-json";
import postgres from "@casemem/memory-postgres";
import sqlite from "@casemem/memory-sqlite";
import { optionalServer, startPostgres } from "@casemem/testkit/servers";
import { afterAll, expect, test } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "casemem-tickets-"));
const server = await optionalServer(startPostgres);
afterAll(async () => {
  await server?.stop();
  rmSync(folder, { recursive: true });
});

// Redis lets them expire by its own clock.
const urls = ["inmem:", `json:${folder}/store.json`, `sqlite:${folder}/store.db`, server?.url].filter(
  Boolean,
);

test.for(urls.map((url) => [url.split(":")[0], url]))(
  "%s: a purge, or the tenant's next turn, removes expired tickets",
  async ([, url]) => {
    let time = Date.now();
    const tenantId = `t${time}`;
    const store = await openStore({
      url,
      backends: [inmem, json, sqlite, postgres],
      principal: { tenantId },
      clock: () => new Date(time),
    });
    const take = (entityId) => store.takeTickets({ tenantId, places: [{ entityId, domain: "chat" }] });
    for (const tidy of [() => store.purge({ tenantId, expired: true }), () => take("bob")]) {
      const [ticket] = await take("ann");
      time += 2 * 86_400_000;
      await tidy();
      const late = store.store({ tenantId, entityId: "ann", domain: "chat", text: "late", ticket });
      await expect(late).rejects.toMatchObject({ code: "ERASED" });
    }
    await store.close();
  },
);
