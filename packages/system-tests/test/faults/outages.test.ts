import { setTimeout as sleep } from "node:timers/promises";
import { startProxy } from "@casemem/test-support/proxy";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ADMIN, openAt } from "../../src/faults/backends.js";
import { readTexts, storeBatch } from "../../src/faults/caller.js";
import { BATCH_SIZE } from "../../src/faults/expectation.js";
import { brokenConnections, failovers, restarts, startDurable } from "../../src/faults/outages.js";
import { installed } from "./installed.js";

const PLAN = { faults: 1, seed: 1 };
const ANN = { tenantId: "acme", entityId: "ann" };
const single = (store) => store.store({ ...ANN, domain: "load", text: "note single" });
const batch = (store) => storeBatch(store, ANN, "late");
/** Each kind of write, and a word of the request that makes it final. */
const WRITES = {
  postgres: [
    ["memory", single, "casemem_add"],
    ["batch", batch, "COMMIT\0"],
  ],
  redis: [["batch", batch, "EVALSHA"]],
};
const UNAVAILABLE = { code: "UNAVAILABLE" };

for (const engine of ["postgres", "redis"] as const) {
  describe.skipIf(!installed(engine))(engine, () => {
    it.for([
      ["a restart", () => restarts(engine, PLAN)],
      ["cut connections", () => brokenConnections(engine, "cut", { ...PLAN, faults: 3 })],
      ["stalled connections", () => brokenConnections(engine, "stall", PLAN)],
    ])("under load recovers from %s with nothing lost, doubled or brought back", async ([, scenario]) => {
      const report = await scenario();
      expect(report.violations).toEqual([]);
      expect(report.failed).toBeGreaterThan(0);
    });

    async function behindProxy() {
      const server = await startDurable(engine);
      onTestFinished(() => server.stop());
      const proxy = await startProxy(server.url);
      onTestFinished(() => proxy.stop());
      const store = await openAt(proxy.url, { principal: ADMIN, timeoutMs: 1500 });
      onTestFinished(() => store.close());
      await single(store);
      return { proxy, store };
    }

    describe.for(WRITES[engine])("a %s", ([name, write, lastStep]) => {
      it.for(["timed out", "was cut off"])("that %s does not land after a later erasure", async (how) => {
        const { proxy, store } = await behindProxy();
        const stalled = proxy.stallAt(lastStep, "request");
        const failure = expect(write(store)).rejects.toMatchObject(UNAVAILABLE);
        await stalled;
        if (how === "was cut off") proxy.cutClients();
        await failure;
        // Postgres holds a batch's lock for about as long as the erasure may wait for it.
        expect(await vi.waitFor(() => store.eraseEntity("ann", "acme"), 20_000)).toBe(1);
        await proxy.resume();
        expect(await readTexts(store, ANN, true)).toEqual([]);
      });

      it.for([
        ["entity", ANN],
        ["tenant", { tenantId: ANN.tenantId }],
      ])("that was cut off does not outlive a later purge of its %s", async ([, where]) => {
        const { proxy, store } = await behindProxy();
        const stalled = proxy.stallAt(lastStep, "request");
        const failure = expect(write(store)).rejects.toMatchObject(UNAVAILABLE);
        await stalled;
        proxy.cutClients();
        await failure;
        await vi.waitFor(() => readTexts(store, ANN, true), 20_000);
        const purged = store.purge({ ...where, createdBefore: new Date(Date.now() + 1) });
        await Promise.race([purged, sleep(300)]);
        await proxy.resume();
        await purged;
        expect(await readTexts(store, ANN, true)).toEqual([]);
      });

      it("whose reply was lost is not sent again", async () => {
        const { proxy, store } = await behindProxy();
        const stalled = proxy.stallAt(lastStep, "reply");
        await expect(write(store)).rejects.toMatchObject(UNAVAILABLE);
        await stalled;
        await proxy.resume();
        expect(await readTexts(store, ANN, true)).toHaveLength(name === "batch" ? 1 + BATCH_SIZE : 2);
      });
    });
  });
}

it.skipIf(!installed("redis"))(
  "a cluster failover undoes no erasure, and the store follows it",
  { timeout: 180_000 },
  async () => {
    const report = await failovers(PLAN);
    // Redis acknowledges a write before its replica has it.
    expect(report.violations.filter((kind) => kind !== "lost")).toEqual([]);
    expect(report.failed).toBeGreaterThan(0);
  },
);
