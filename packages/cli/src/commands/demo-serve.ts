import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openLedger } from "@casemem/admin";
import { runAs } from "@casemem/core";
import { createKey, memoryServer } from "@casemem/server";
import { listen, PERMISSIONS } from "@casemem/server/internal";
import { type GlobalFlags, UsageError } from "../flags.js";
import { withStore } from "../stores.js";
import { note, printResult } from "../terminal.js";
import { storeDemoPeople, DEMO_TENANT as tenantId } from "./demo-people.js";

/** The store, the ledger and the secret are its own, whatever the environment names, so its key opens nothing else. */
export async function serveDemo(flags: GlobalFlags): Promise<void> {
  if (flags.url !== undefined)
    throw new UsageError("--serve uses a temporary store. To inspect your own, run casemem serve.");
  // The listeners stay, so that a signal which npm passes on a second time does not cut the clean-up short.
  const stopped = new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  const folder = await mkdtemp(join(tmpdir(), "casemem-demo-"));
  const secret = randomUUID();
  try {
    await withStore(
      { url: `sqlite:${join(folder, "demo.db")}` },
      "write",
      { sealing: undefined },
      async (store) => {
        await runAs({ tenantId }, () => storeDemoPeople(store));
        const ledger = await openLedger({ path: join(folder, "ledger.jsonl"), key: secret });
        const { key } = await createKey({ tenantId, name: "demo", can: PERMISSIONS }, { secret });
        const { url, close } = await listen(
          memoryServer(store, { secret, ledger, allowedHosts: [] }),
          "127.0.0.1",
          0,
        );
        const link = `${url}/#key=${key}`;
        printResult(flags, { link }, [`Open ${link}`]);
        note("These people are invented. Ctrl-C stops the server and removes its store.");
        await stopped;
        await close(0);
      },
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
