import { MemoryTable } from "@casemem/core";
import { expect, test, vi } from "vitest";
import { question, scope, storeOn, storeWith, textsOf } from "./support.js";

function failingOnce(fail) {
  const table = new MemoryTable("test", "test:");
  vi.spyOn(table, "write").mockImplementationOnce(fail);
  const store = storeOn(table);
  return Promise.allSettled(["a", "b"].map((text) => store.store({ ...scope, text })));
}

test("a bug in a port keeps its frames without its message, and is not taken for an outage", async () => {
  const [first, second] = await failingOnce(async function faultyWrite() {
    throw new TypeError("cannot read\n    at secret (text:1:1)");
  });
  const { message, cause } = first.reason;
  expect(message).toMatch(/TypeError.*bug/);
  expect(message).not.toMatch(/running|reachable/);
  expect(cause.stack).toContain("faultyWrite");
  expect(cause.stack).not.toContain("secret");
  expect(second.status).toBe("fulfilled");
});

test("a network's failure that fetch wraps in a TypeError is an outage", async () => {
  const outcomes = await failingOnce(() =>
    Promise.reject(new TypeError("fetch failed", { cause: new Error("refused") })),
  );
  expect(outcomes.map(({ reason }) => reason.code)).toEqual(["UNAVAILABLE", "UNAVAILABLE"]);
  expect(outcomes[0].reason.message).toContain("running");
});

test.each(["caseId", "memoryId", "attributes", "importance", "createdAt", "expiresAt"])(
  "a null %s is told to be left out",
  async (field) => {
    await expect(storeOn().store({ ...scope, text: "a", [field]: null })).rejects.toMatchObject({
      code: "INVALID_INPUT",
      message: expect.stringMatching(`${field} is null.*leave it out`),
    });
  },
);

test("a query's hit can be stored again", async () => {
  const store = await storeWith(["red tea"]);
  const [hit] = await store.query(question("tea", { explain: true }));
  await store.store({ ...hit, text: "green tea" });
  expect(textsOf(await store.query(question("tea")))).toEqual(["green tea"]);
});
