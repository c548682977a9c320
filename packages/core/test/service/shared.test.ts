import { inspect } from "node:util";
import { deleteUntilEmpty, mapConcurrently, readAllPages } from "@casemem/core/internal";
import {
  decodeEnvelope,
  encodeEnvelope,
  ServiceClient,
  serviceId,
  serviceSettings,
} from "@casemem/core/service";
import { refuse, serve } from "@casemem/test-support/services";
import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";

const anyText = fc.string({ unit: "binary" });
const ADDRESS = "http://127.0.0.1:1";
afterEach(() => vi.unstubAllEnvs());

describe("the client", () => {
  async function clientOf(intercept, options = {}) {
    const server = await serve({ admits: () => true, routes: { "GET /": () => [200, "true"] } });
    server.intercept = intercept;
    const client = new ServiceClient(serviceSettings("demo", { url: server.url, ...options }));
    return { server, get: () => client.call({ method: "GET", path: "/", reply: () => true }) };
  }

  it("waits as long as Retry-After asks", async () => {
    const times = [];
    const { get } = await clientOf(() =>
      times.push(Date.now()) === 1 ? [429, "", { "retry-after": "1" }] : undefined,
    );
    expect(await get()).toBe(true);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
  });

  it.each(["120", new Date(Date.now() + 3_600_000).toUTCString()])(
    "fails at once when Retry-After is past the timeout",
    async (after) => {
      const { get, server } = await clientOf(() => [503, "", { "retry-after": after }]);
      await expect(get()).rejects.toMatchObject({
        code: "UNAVAILABLE",
        message: expect.stringMatching(/in \d+ s/),
      });
      expect(server.requests).toHaveLength(1);
    },
  );

  it("tries three times, and does not repeat a refusal", async () => {
    for (const [status, attempts] of [
      [500, 3],
      [400, 1],
    ]) {
      const { get, server } = await clientOf(() => refuse(status));
      await expect(get()).rejects.toThrow(`HTTP ${status}`);
      expect(server.requests).toHaveLength(attempts);
    }
  });

  it("takes the key from the option, or else the environment", async () => {
    vi.stubEnv("CASEMEM_DEMO_API_KEY", "from-env");
    for (const apiKey of [undefined, "from-option"]) {
      const { get, server } = await clientOf(undefined, { apiKey });
      await get();
      expect(server.requests[0].headers.authorization).toBe(`Bearer ${apiKey ?? "from-env"}`);
    }
  });
});

describe("settings", () => {
  it("keeps a path prefix and reads the namespace", () => {
    expect(serviceSettings("demo", { url: "demo+https://memory.test/api/?namespace=shop" })).toMatchObject({
      baseUrl: "https://memory.test/api",
      namespace: "shop",
      location: "demo+https://memory.test/api?namespace=shop",
    });
  });

  it.each([
    { url: undefined },
    { url: "demo+http://" },
    { url: "other+http://127.0.0.1:1" },
    { url: "http://user:hunter2@127.0.0.1:1" },
    { url: `${ADDRESS}?apiKey=hunter2` },
    { url: `${ADDRESS}?namespace=a&namespace=b` },
    { url: ADDRESS, namespace: "a:b" },
    { url: ADDRESS, apiKey: "hunter2\n" },
    { url: ADDRESS, settleMs: -1 },
    { url: ADDRESS, Namespace: "shop" },
  ])("refuses %j without repeating it", async (options) => {
    const error = await (async () => serviceSettings("demo", options))().catch((reason) => reason);
    expect(error.code).toBe("BAD_CONFIG");
    expect(inspect(error)).not.toContain("hunter2");
  });

  it("makes of any URL either BAD_CONFIG or a location that means the same", () => {
    const urls = fc.oneof(
      anyText,
      fc.webUrl({ withQueryParameters: true }),
      fc.webUrl(),
      anyText.map((tail) => `${ADDRESS}/${tail}`),
    );
    fc.assert(
      fc.property(urls, (url) => {
        let location: string;
        try {
          location = serviceSettings("demo", { url }).location;
        } catch (error) {
          return error.code === "BAD_CONFIG";
        }
        return serviceSettings("demo", { url: location }).location === location;
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe("encodings", () => {
  it("keeps the released ids", () => {
    expect(serviceId("casemem", "acme", "ada")).toBe("casemem-6fc5e7f20cfa643ed49c843a76e4686e3ef8e92f");
  });

  it("gives any two lists of ids different, safe names", () => {
    const ids = fc.array(
      fc.oneof(anyText, fc.string({ unit: fc.constantFrom("a", ",", '"', "\\"), maxLength: 3 })),
      { maxLength: 3 },
    );
    fc.assert(
      fc.property(ids, ids, (a, b) => {
        expect(serviceId("p", ...a)).toMatch(/^p-[\da-f]{40}$/);
        expect(serviceId("p", ...a) === serviceId("p", ...b)).toBe(inspect(a) === inspect(b));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it("round-trips any envelope without its text, and refuses anything else", () => {
    const envelopes = fc.record({
      tenantId: anyText,
      entityId: anyText,
      domain: anyText,
      memoryId: anyText,
      caseId: fc.option(anyText, { nil: undefined }),
      attributes: fc.dictionary(anyText, fc.jsonValue()).map((value) => JSON.stringify(value)),
      createdAt: fc.integer(),
      storedAt: fc.integer(),
      order: fc.maxSafeNat(),
    });
    fc.assert(
      fc.property(envelopes, fc.oneof(anyText, fc.json()), (envelope, junk) => {
        expect(decodeEnvelope(encodeEnvelope({ ...envelope, text: "left out" }))).toEqual({
          ...envelope,
          v: 1,
        });
        expect(() => decodeEnvelope(junk)).toThrow(expect.objectContaining({ code: "INCOMPATIBLE_STORE" }));
      }),
      { seed: 1 },
    );
  });
});

describe("paging", () => {
  it("misses nothing when a deletion shifts the pages", async () => {
    const items = [..."abcde"].map((id) => ({ id }));
    const found = await readAllPages(2, async (index) => {
      if (index === 1 && items.length === 5) items.shift();
      return { items: items.slice(index * 2, index * 2 + 2), total: items.length };
    });
    expect(found.map(({ id }) => id).join("")).toBe("bcde");
  });

  it("rejects a listing that ignores the page number", async () => {
    const stuck = readAllPages(1, async () => ({ items: [{ id: "a" }], total: 3 }));
    await expect(stuck).rejects.toMatchObject({ code: "UNAVAILABLE" });
  });

  it("rejects deletions that delete nothing", async () => {
    await expect(
      deleteUntilEmpty(
        async () => ["a"],
        async () => {},
      ),
    ).rejects.toMatchObject({ code: "UNAVAILABLE" });
  });

  it("lets calls under way end before it reports a failure", async () => {
    let ended = false;
    const mapping = mapConcurrently(["slow", "failing"], async (item) => {
      if (item === "failing") throw new Error(item);
      await new Promise((resolve) => setTimeout(resolve, 10));
      ended = true;
    });
    await expect(mapping).rejects.toThrow("failing");
    expect(ended).toBe(true);
  });
});
