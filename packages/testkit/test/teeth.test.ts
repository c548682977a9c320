import { createStorageStore, decorateStore, MemoryTable } from "@casemem/core";
import { expect, it } from "vitest";
import { runExpecting, TOPICS } from "../src/contract/suite.js";
import { runCase } from "../src/contract/trial.js";

/** A factory of stores on one table, with some of the port's or the store's methods replaced. */
function factoryWith({ port = () => ({}), store = () => ({}) }) {
  return (options) => {
    const table = new MemoryTable("table", "table:");
    const overrides = { durable: true, close: undefined, ...port(table) };
    const broken = new Proxy(table, {
      get(_table, key) {
        if (key in overrides) return overrides[key];
        return typeof table[key] === "function" ? table[key].bind(table) : table[key];
      },
    });
    const open = (given) => {
      const inner = createStorageStore(broken, given);
      return decorateStore(inner, store(inner));
    };
    return {
      store: open(options),
      reopen: open,
      dump: () => JSON.stringify([table.dump(), table.dumpSafeguards()]),
    };
  };
}

async function failures(factory, topics) {
  const failed = [];
  for (const contractCase of topics.flatMap((topic) => TOPICS[topic])) {
    await runCase(contractCase, factory).catch((error) =>
      failed.push(`${contractCase.name}: ${error.message}`),
    );
  }
  return failed;
}

const oneTenant = (key) => ({ ...key, tenantId: "shared" });

const BROKEN = [
  {
    fault: "ignores the tenant",
    topic: "isolation",
    caughtBy: "keeps tenants, entities and domains apart",
    port: (table) => ({
      write: (entities, stamp) => table.write(entities.map(oneTenant), stamp),
      newest: undefined,
      ...Object.fromEntries(
        ["remove", "readChanges", "fetch", "page"].map((name) => [
          name,
          (key, ...rest) => table[name](oneTenant(key), ...rest),
        ]),
      ),
    }),
  },
  {
    fault: "erases across domains",
    topic: "erasure",
    caughtBy: "erases one domain and no other",
    port: (table) => ({
      remove: (key, removal, stamp) =>
        table.remove(key, removal.by === "domain" ? { by: "entity" } : removal, stamp),
    }),
  },
  {
    fault: "only hides what it erases",
    topic: "erasure",
    caughtBy: "leaves nothing stored that holds the text or names the entity",
    port: (table) => ({
      async remove(key, removal, stamp) {
        const rows = await table.page({ ...key, afterSeq: 0, limit: 10_000, includeEmbeddings: false });
        const bin = { tenantId: "recycle-bin", entityId: `${stamp}` };
        if (rows.length > 0)
          await table.write([{ ...bin, writes: rows.map((row) => ({ ...row, ...bin })) }], stamp);
        return table.remove(key, removal, stamp);
      },
    }),
  },
  {
    fault: "stops erasing at a page",
    topic: "erasure",
    caughtBy: "erases more memories than any page holds",
    port: (table) => ({
      async remove(key, removal, stamp) {
        if (removal.by !== "entity") return table.remove(key, removal, stamp);
        const rows = await table.page({ ...key, afterSeq: 0, limit: 1000, includeEmbeddings: false });
        return table.remove(key, { by: "rows", rows }, stamp);
      },
    }),
  },
  {
    fault: "does not look at a write's ticket",
    topic: "fence",
    caughtBy: "refuses the writes whose place was erased",
    port: (table) => ({
      write: (entities, stamp) =>
        table.write(
          entities.map((each) => ({ ...each, writes: each.writes.map(({ ticket, ...write }) => write) })),
          stamp,
        ),
    }),
  },
  {
    fault: "lists holds and does not obey them",
    topic: "holds",
    caughtBy: "refuses every erasure of held text",
    port: () => {
      const apart = new MemoryTable("apart", "apart:");
      const methods = ["addHold", "removeHold", "readHolds"];
      return Object.fromEntries(methods.map((name) => [name, apart[name].bind(apart)]));
    },
  },
  {
    fault: "keeps an entity's version when it restricts",
    topic: "restriction",
    caughtBy: "holds for the next question of another store",
    port: (table) => ({
      async addHold(hold) {
        const { version } = await table.fetch({ ...hold, domain: "any" }, []);
        return table.addHold(hold, version.stamp);
      },
    }),
  },
  {
    fault: "pages through restricted rows for an index",
    topic: "restriction",
    caughtBy: "answers as if what is restricted had never been stored",
    port: (table) => ({ page: (request) => table.page({ ...request, withoutRestricted: false }) }),
  },
  {
    fault: "folds the case of ids",
    topic: "isolation",
    caughtBy: "compares entity ids byte for byte",
    store: (inner) => ({ eraseEntity: (id, tenantId) => inner.eraseEntity(id.toLowerCase(), tenantId) }),
  },
  {
    fault: "reports success for a call that it does not declare",
    topic: "lifecycle",
    caughtBy: "carries out what it declares",
    store: (inner) => ({ capabilities: new Set([...inner.capabilities].filter((name) => name !== "purge")) }),
  },
];

it("passes a sound store, and skips no case but for scrub", async () => {
  const lacking = new Set();
  for (const contractCase of Object.values(TOPICS).flat())
    lacking.add(await runCase(contractCase, factoryWith({})));
  expect([...lacking].filter((need) => need !== undefined && need !== "scrub")).toEqual([]);
});

it("passes a port that keeps holds and refuses to restrict", async () => {
  const plain = factoryWith({ port: () => ({ restricts: undefined }) });
  const lacking = await Promise.all(TOPICS.restriction.map((each) => runCase(each, plain)));
  expect(new Set(lacking)).toEqual(new Set(["restriction", undefined]));
});

it("fails a skip that is not expected, and a test that runs although its skip is", async () => {
  const [needsFence] = TOPICS.fence;
  const unfenced = factoryWith({ port: () => ({ takeTickets: undefined }) });
  expect(await runExpecting(needsFence, unfenced, ["fence"])).toBe("fence");
  await expect(runExpecting(needsFence, unfenced, [])).rejects.toThrow("lacks");
  await expect(runExpecting(needsFence, factoryWith({}), ["fence"])).rejects.toThrow("lacks");
});

it.each(BROKEN)("fails a store that $fault", async ({ topic, caughtBy, ...faults }) => {
  expect(await failures(factoryWith(faults), [topic])).toContainEqual(expect.stringContaining(caughtBy));
});
