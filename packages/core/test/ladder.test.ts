import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  createStorageStore,
  defineBackend,
  interceptErasures,
  MemoryError,
  MemoryTable,
} from "@casemem/core";
import {
  CASE_MEMORY_STORE,
  describeLadder,
  MEMORY_BACKEND,
  memoryModule,
  openStore,
} from "@casemem/core/container";
import { Container } from "inversify";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { scope } from "./support.js";

const backend = (name, priority, more = {}) =>
  defineBackend({
    name,
    priority,
    schemes: [name],
    open: async (url, options) => createStorageStore(new MemoryTable(name, url), options),
    ...more,
  });
const failing = (code) =>
  backend("high", 50, { open: () => Promise.reject(new MemoryError(code, "It is down.")) });
const inmem = backend("inmem", 10, { defaultUrl: "inmem:", ephemeral: true });
const high = backend("high", 50);
const configured = { CASEMEM_HIGH_URL: "high://app:hunter2@db" };

async function open(options) {
  const warnings = [];
  const store = await openStore({
    backends: [inmem, high],
    env: {},
    principal: { tenantId: "t" },
    onWarning: (text) => warnings.push(text),
    ...options,
  });
  return { store, warnings };
}

test("the highest priority wins, at the address in its variable", async () => {
  const { store, warnings } = await open({ env: configured });
  expect([store.backend, store.location, warnings]).toEqual(["high", configured.CASEMEM_HIGH_URL, []]);
});

test("url beats CASEMEM_URL, which beats priority, and an address left behind draws a warning", async () => {
  const env = { ...configured, CASEMEM_URL: "inmem:" };
  const pinned = await open({ env });
  expect([pinned.store.backend, pinned.warnings]).toEqual([
    "inmem",
    [expect.stringContaining("CASEMEM_HIGH_URL")],
  ]);
  expect((await open({ env, url: "high://other" })).store.location).toBe("high://other");
});

test.each([
  ["an unconfigured winner", {}, "BAD_CONFIG", /CASEMEM_HIGH_URL/],
  ["an address of another scheme", { env: { CASEMEM_HIGH_URL: "inmem:" } }, "BAD_CONFIG", /high:/],
  [
    "an unreachable winner",
    { backends: [inmem, failing("UNAVAILABLE")], env: configured },
    "UNAVAILABLE",
    /down/,
  ],
  ["an empty CASEMEM_URL", { env: { CASEMEM_URL: "" } }, "BAD_CONFIG", /empty/],
  ["a misspelt option", { readonly: true }, "BAD_CONFIG", /readonly is misspelt. Write readOnly/],
  ["a misspelt pin", { URL: "high:" }, "BAD_CONFIG", /Write url/],
  ["a path with no scheme", { url: "./casemem.db" }, "BAD_CONFIG", /no scheme/],
  ["a scheme that nothing handles", { url: "mysql://db" }, "NO_BACKEND", /mysql:/],
  ["a tie", { backends: [inmem, backend("twin", 10)], fallback: true }, "BAD_CONFIG", /inmem and twin/],
  ["no backend", { backends: [] }, "NO_BACKEND", /Add one/],
  ["another SPI version", { backends: [inmem, { ...high, spiVersion: 99 }] }, "BAD_CONFIG", /version 99/],
  [
    "a pinned backend under fallback",
    { backends: [inmem, failing("UNAVAILABLE")], url: "high:", fallback: true },
    "UNAVAILABLE",
    /down/,
  ],
  [
    "a newer store under fallback",
    { backends: [inmem, failing("INCOMPATIBLE_STORE")], env: configured, fallback: true },
    "INCOMPATIBLE_STORE",
    /down/,
  ],
])("%s is an error", async (_name, options, code, message) => {
  await expect(open(options)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test("fallback says what it skipped, and gives a store that writes but rejects erasures", async () => {
  const { store, warnings } = await open({
    backends: [inmem, failing("UNAVAILABLE")],
    env: configured,
    fallback: true,
  });
  expect(warnings).toEqual([expect.stringMatching(/inmem.*Skipped high: It is down/)]);
  const id = await store.store({ ...scope, text: "kept" });
  for (const erase of [
    () => store.erase(scope),
    () => store.eraseEntity("e", "t"),
    () => store.eraseById(id, "e", "t"),
    () => store.purge({ tenantId: "t", expired: true }),
  ]) {
    await expect(erase()).rejects.toMatchObject({ code: "UNSUPPORTED" });
  }
  // A ledger is such a hook, and an intent with no outcome would be replayed.
  const intercept = vi.fn();
  await expect(interceptErasures(store, intercept).erase(scope)).rejects.toMatchObject({
    code: "UNSUPPORTED",
  });
  expect(intercept).not.toHaveBeenCalled();
  expect([
    store.capabilities.has("erase-entity"),
    (await store.scan({ tenantId: "t" })).memories.length,
  ]).toEqual([false, 1]);
});

test("inmem draws a warning in production unless it is pinned", async () => {
  const options = { backends: [inmem], env: { NODE_ENV: "production" } };
  expect((await open(options)).warnings).toEqual([expect.stringContaining("production")]);
  expect((await open({ ...options, url: "inmem:" })).warnings).toEqual([]);
});

test("describeLadder connects to nothing and shows no password", async () => {
  const connect = vi.fn();
  const description = await describeLadder({
    backends: [inmem, backend("high", 50, { open: connect })],
    env: configured,
  });
  expect(description).toMatchObject({
    winner: "high",
    url: "high://app:***@db",
    candidates: [{ name: "high" }, { name: "inmem" }],
  });
  expect(JSON.stringify(description)).not.toContain("hunter2");
  expect(connect).not.toHaveBeenCalled();
});

test("memoryModule gives a container one store, and closes it with the binding", async () => {
  const container = new Container();
  await container.load(memoryModule({ backends: [inmem], env: {}, principal: { tenantId: "t" } }));
  const store = await container.getAsync(CASE_MEMORY_STORE);
  expect(await container.getAsync(CASE_MEMORY_STORE)).toBe(store);
  await container.unbindAllAsync();
  await expect(store.scan({ tenantId: "t" })).rejects.toMatchObject({ code: "CLOSED" });
});

describe("the container's own bindings decide", () => {
  const low = backend("low", 5, { defaultUrl: "low:" });
  async function winnerAfter(change) {
    const container = new Container();
    container.load(memoryModule({ backends: [inmem, low], env: {} }));
    change(container);
    return (await container.getAsync(CASE_MEMORY_STORE)).location;
  }
  const binding = (descriptor) => (container) => container.bind(MEMORY_BACKEND).toConstantValue(descriptor);

  test("the module binds each backend", () =>
    winnerAfter((container) => expect(container.getAll(MEMORY_BACKEND)).toEqual([inmem, low])));

  test.each([
    ["a higher one wins", binding(backend("own", 99, { defaultUrl: "own:" })), "own:"],
    ["a lower one does not", binding(backend("own", 1, { defaultUrl: "own:" })), "inmem:"],
    [
      "one of the same name displaces the installed one",
      binding({ ...inmem, defaultUrl: "inmem:own" }),
      "inmem:own",
    ],
    [
      "rebinding leaves no other",
      (container) => container.rebind(MEMORY_BACKEND).toConstantValue(low),
      "low:",
    ],
  ])("%s", async (_name, change, location) => {
    expect(await winnerAfter(change)).toBe(location);
  });

  test("what is no descriptor is refused, and so is a container with none", async () => {
    await expect(winnerAfter(binding({ name: "own" }))).rejects.toMatchObject({ code: "BAD_CONFIG" });
    await expect(winnerAfter((container) => container.unbind(MEMORY_BACKEND))).rejects.toMatchObject({
      code: "NO_BACKEND",
    });
  });
});

test("an option that no installed backend knows draws a warning, and another backend's does not", async () => {
  const spy = vi.fn(inmem.open);
  const backends = [{ ...inmem, options: ["size"], open: spy }, backend("low", 1, { options: ["ssl"] })];
  const { warnings } = await open({ backends, size: 1, ssl: {}, readOnyl: true, unset: undefined });
  expect(warnings).toEqual([expect.stringContaining('"readOnyl"')]);
  expect(Object.keys(spy.mock.calls[0][1])).toEqual(["principal", "onWarning", "size"]);
});

test("a backend's store is refused and closed if it was written by hand, or would not run the hooks", async () => {
  const close = vi.fn();
  const giving = (store) => [{ ...inmem, open: async () => ({ ...store, close }) }];
  await expect(open({ backends: giving({ backend: "inmem" }) })).rejects.toThrow(/createStore/);
  const backends = giving(createStorageStore(new MemoryTable("inmem", "memory:")));
  await expect(open({ backends, hooks: [{ beforeWrite: (input) => input }] })).rejects.toMatchObject({
    code: "UNSUPPORTED",
  });
  expect(close).toHaveBeenCalledTimes(2);
});

describe("discovery", () => {
  const descriptor = (name, priority) =>
    `export default { name: "${name}", priority: ${priority}, schemes: ["${name}"], defaultUrl: "${name}:", spiVersion: 1, open() {} };`;

  function application(manifest, packages) {
    const appDir = mkdtempSync(join(tmpdir(), "casemem-app-"));
    onTestFinished(() => rmSync(appDir, { recursive: true }));
    writeFileSync(join(appDir, "package.json"), JSON.stringify(manifest));
    for (const [name, { source, marked = true }] of Object.entries(packages)) {
      const folder = join(appDir, "node_modules", name);
      mkdirSync(folder, { recursive: true });
      writeFileSync(
        join(folder, "package.json"),
        JSON.stringify({ name, exports: { default: "./main.mjs" }, casemem: { backend: marked } }),
      );
      writeFileSync(join(folder, "main.mjs"), source);
    }
    return describeLadder({ appDir, env: {} });
  }

  test("loads marked dependencies, and nothing else", async () => {
    const { candidates } = await application(
      {
        dependencies: { low: "1", plain: "1" },
        optionalDependencies: { mid: "1", absent: "1" },
        devDependencies: { top: "1" },
      },
      {
        low: { source: descriptor("low", 1) },
        mid: { source: descriptor("mid", 2) },
        top: { source: descriptor("top", 3) },
        plain: { source: "throw 1", marked: false },
      },
    );
    expect(candidates.map(({ name }) => name)).toEqual(["mid", "low"]);
  });

  test("a backend that fails to load does not give way to a lower one", async () => {
    const { winner, error } = await application(
      { dependencies: { low: "1", top: "1" } },
      { low: { source: descriptor("low", 1) }, top: { source: "throw new Error('x')" } },
    );
    expect([winner, error.code, error.message]).toEqual([
      undefined,
      "BAD_CONFIG",
      expect.stringContaining("top"),
    ]);
  });
});
