import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openLedger, recordErasures } from "@casemem/admin";
import { traceStore } from "@casemem/admin/tracing";
import { createStorageStore, decorateStore, interceptErasures, MemoryTable, runErasure } from "@casemem/core";
import { runCaseMemoryStoreContract } from "@casemem/testkit";

const intercepted = (store) => interceptErasures(store, (erasure) => runErasure(store, erasure));

/** As a store written against the first release is: its methods and nothing else. */
function handWritten(store) {
  const { eraseFact: _eraseFact, ...released } = store;
  return {
    ...released,
    capabilities: new Set([...store.capabilities].filter((name) => name !== "history")),
    checkErasure: (erasure) => store.checkErasure(erasure),
  };
}

const DECORATORS = {
  decorateStore: (store) => decorateStore(store, {}),
  "decorateStore with its own eraseById": (store) => decorateStore(store, { eraseById: store.eraseById }),
  interceptErasures: intercepted,
  traceStore: (store) => traceStore(store),
  recordErasures: async (store, folder) =>
    recordErasures(store, {
      ledger: await openLedger({ path: join(folder, "ledger"), key: "a key that is only for tests" }),
    }),
  "all of them on a store written by hand": (store) => {
    const inner = handWritten(store);
    return decorateStore(recordErasures(traceStore(intercepted(inner)), {}), {
      // The store beneath has facts, which one written by hand would refuse.
      capabilities: store.capabilities,
      eraseFact: store.eraseFact,
    });
  },
};

for (const [name, decorate] of Object.entries(DECORATORS)) {
  runCaseMemoryStoreContract(name, async (options) => {
    const folder = mkdtempSync(join(tmpdir(), "casemem-decorated-"));
    const table = new MemoryTable("table", "table:");
    const open = (given) => decorate(createStorageStore(table, given), folder);
    return {
      store: await open(options),
      reopen: open,
      dump: () => JSON.stringify(table.dump()),
      cleanup: () => rmSync(folder, { recursive: true }),
    };
  });
}
