import { randomBytes } from "node:crypto";
import { inspect } from "node:util";
import { decorateStore } from "@casemem/core";
import { runCaseMemoryStoreContract } from "@casemem/testkit";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { KEY, refuse, serve } from "./fake-server.js";

export const scope = { tenantId: "acme", entityId: "ada", domain: "support" };
export const browse = { tenantId: "acme", entityIds: ["ada"], domain: "support" };
const principal = { tenantId: "acme", crossTenantAdmin: true };
const SECRET_TEXT = "confidential diagnosis";

export const failureOf = (call) =>
  call.then(
    (value) => ({ resolved: value }),
    (error) => error,
  );

/** A store of `backend` on a fake of its own. */
export async function openOn(backend, fake, options = {}) {
  const server = await serve(fake);
  const url = `${backend.name}+${server.url}`;
  const store = await backend.open(url, { principal, apiKey: KEY, acceptResidue: true, ...options });
  onTestFinished(() => store.close());
  return { store, server, fake, url };
}

/** On a real server each test has a namespace of its own, and erases the entities that it wrote. */
export async function realFixture(backend, url, options) {
  const namespace = `test-${randomBytes(8).toString("hex")}`;
  const written = new Map();
  const open = (given) => backend.open(url, { ...given, namespace, domains: options.domains });
  async function reopen(given) {
    const store = await open(given);
    const noting = (inputs, result) => {
      for (const { tenantId, entityId } of inputs)
        written.set(`${tenantId}\0${entityId}`, [entityId, tenantId]);
      return result;
    };
    return decorateStore(store, {
      store: (input) => store.store(input).then((id) => noting([input], id)),
      storeAll: (inputs) => store.storeAll(inputs).then((ids) => noting(inputs, ids)),
    });
  }
  async function cleanup() {
    const janitor = await open({ principal, acceptResidue: true });
    for (const owner of written.values()) await janitor.eraseEntity(...owner);
    await janitor.close();
  }
  return { store: await reopen(options), reopen, cleanup };
}

/** What the contract suite skips on every memory service. */
export const NO_SERVICE_HAS = [
  "erase-tenant",
  "explain",
  "fence",
  "history",
  "holds",
  "restriction",
  "list",
  "loose-match",
  "purge",
  "scan",
  "scrub",
  "search",
  "update",
];

/** The contract, on a fake or on the server that `CASEMEM_TEST_<NAME>_URL` names. `alsoLacks` is this service's own. */
export function runServiceContract(backend, makeFake, alsoLacks, ownOptions = {}) {
  const realUrl = process.env[`CASEMEM_TEST_${backend.name.toUpperCase()}_URL`];
  const lacks = [...NO_SERVICE_HAS, ...alsoLacks, ...(realUrl ? ["dump"] : [])];
  runCaseMemoryStoreContract(
    `${backend.name}, ${realUrl ? "real server" : "fake"}`,
    async (options) => {
      if (realUrl) return realFixture(backend, realUrl, { ...options, ...ownOptions });
      const { url, fake } = await serve(makeFake());
      const reopen = (given) =>
        backend.open(`${backend.name}+${url}`, { ...given, ...ownOptions, apiKey: KEY });
      return { store: await reopen(options), reopen, dump: () => inspect(fake.state, { depth: 9 }) };
    },
    { lacks },
  );
}

/** How every service backend must meet a server in trouble. */
export function runServiceFaults(backend, makeFake, ownOptions = {}) {
  const everyCall = (store) => [
    () => store.store({ ...scope, text: SECRET_TEXT }),
    () => store.query(browse),
    () => store.query({ ...browse, question: SECRET_TEXT }),
    () => store.erase(scope),
    () => store.eraseEntity("ada", "acme"),
  ];
  const open = (options?) => openOn(backend, makeFake(), { ...ownOptions, ...options });

  describe(`${backend.name} in trouble`, () => {
    it.each([
      ["429", ({ body }) => [429, { detail: body }, { "retry-after": "3600" }], "UNAVAILABLE"],
      ["503", ({ body, headers }) => [503, { body, headers }], "UNAVAILABLE"],
      ["a cut connection", () => "reset", "UNAVAILABLE"],
      ["HTML", () => [200, `<html>${SECRET_TEXT}`], "UNAVAILABLE"],
      ["JSON of another shape", () => [200, { results: [{}], items: 7, facts: null }], "UNAVAILABLE"],
      ["an empty reply", () => [200, ""], "UNAVAILABLE"],
      ["a proxy's 404", () => [404, "Not Found"], "BAD_CONFIG"],
      ["a redirect", ({ path }) => [307, "", { location: path }], "BAD_CONFIG"],
      ["405", () => refuse(405), "BAD_CONFIG"],
      ["423", () => refuse(423), "UNAVAILABLE"],
      ["401", () => refuse(401), "BAD_CONFIG"],
      ["422 that quotes the request", ({ body }) => refuse(422, body), "INVALID_INPUT"],
    ])("rejects on %s, leaks nothing, and works again afterwards", async (_fault, intercept, code) => {
      const { store, server } = await open();
      server.intercept = intercept;
      for (const error of await Promise.all(everyCall(store).map((call) => failureOf(call())))) {
        expect([code, "UNAVAILABLE"]).toContain(error.code);
        expect(inspect(error, { depth: 9 })).not.toMatch(new RegExp(`${SECRET_TEXT}|${KEY}`));
      }
      expect(await failureOf(store.erase(scope))).toMatchObject({ code });
      server.intercept = undefined;
      for (const call of everyCall(store)) await call();
    });

    it("gives up on a silent server", async () => {
      const { store, server } = await open({ timeoutMs: 1000 });
      server.intercept = () => "silence";
      for (const error of await Promise.all(everyCall(store).map((call) => failureOf(call())))) {
        expect(error).toMatchObject({ code: "UNAVAILABLE" });
      }
    });

    it("never sends a memory's text twice", async () => {
      const { store, server } = await open();
      const carriesText = ({ body }) => JSON.stringify(body).includes(SECRET_TEXT);
      server.intercept = (request) => (carriesText(request) ? refuse(503) : undefined);
      expect(await failureOf(store.store({ ...scope, text: SECRET_TEXT }))).toMatchObject({
        code: "UNAVAILABLE",
      });
      expect(server.requests.filter(carriesText)).toHaveLength(1);
    });

    it("retries a search", async () => {
      const { store, server } = await open();
      await store.store({ ...scope, text: "dented parcel" });
      await vi.waitFor(async () => expect(await store.query(browse)).toHaveLength(1), 20_000);
      let refusals = 0;
      server.intercept = ({ body }) => (body.query && refusals++ < 2 ? refuse(502) : undefined);
      expect(await store.query({ ...browse, question: "parcel" })).toHaveLength(1);
      expect(refusals).toBe(3);
    });

    it("is UNAVAILABLE while the server is down, on opening too, and recovers", async () => {
      const { store, server, url } = await open();
      await server.stop();
      expect(await failureOf(store.query(browse))).toMatchObject({ code: "UNAVAILABLE" });
      expect(await failureOf(backend.open(url, {}))).toMatchObject({
        code: "UNAVAILABLE",
        cause: { cause: { code: "ECONNREFUSED" } },
      });
      await server.start();
      expect(await store.query(browse)).toEqual([]);
    });

    it("keeps namespaces apart, and has no default address", async () => {
      const { store, url } = await open();
      await store.store({ ...scope, text: "mine" });
      const options = { ...ownOptions, principal, apiKey: KEY, acceptResidue: true };
      const other = await backend.open(`${url}?namespace=other`, options);
      expect(await other.eraseEntity("ada", "acme")).toBe(0);
      expect(await store.eraseEntity("ada", "acme")).toBe(1);
      expect(backend.defaultUrl).toBeUndefined();
    });
  });
}
