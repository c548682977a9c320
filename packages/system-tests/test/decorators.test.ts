import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openLedger, recordErasures } from "@casemem/admin";
import { traceStore } from "@casemem/admin/tracing";
import { createStorageStore, decorateStore, interceptErasures, MemoryTable, runErasure } from "@casemem/core";
import { runCaseMemoryStoreContract } from "@casemem/testkit";

const intercepted = (store) => interceptErasures(store, (erasure) => runErasure(store, erasure));

/** Hides the store's queue, as one written by hand has none that a decorator could reach. */
const withoutQueue = (store) => ({ ...store, checkErasure: (erasure) => store.checkErasure(erasure) });
const everyDecorator = (store) => recordErasures(traceStore(intercepted(store)), {});

const DECORATORS = {
  decorateStore: (store) => decorateStore(store, {}),
  "decorateStore with its own eraseById": (store) => decorateStore(store, { eraseById: store.eraseById }),
  interceptErasures: intercepted,
  traceStore: (store) => traceStore(store),
  recordErasures: async (store, folder) =>
    recordErasures(store, {
      ledger: await openLedger({ path: join(folder, "ledger"), key: "a key that is only for tests" }),
    }),
  "all of them, on a store whose queue is out of reach": (store) => everyDecorator(withoutQueue(store)),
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

runCaseMemoryStoreContract("every decorator, on a store with only the first release's methods", (options) => {
  const port = Object.assign(new MemoryTable("table", "table:"), {
    readFacts: undefined,
    comparesStamps: false,
  });
  const { eraseFact, get, update, search, count, ...released } = withoutQueue(
    createStorageStore(port, options),
  );
  released.capabilities.delete("search");
  return everyDecorator(released);
});
