import { inspect } from "node:util";
import { importMemories, openLedger, readErasureList } from "@casemem/admin";
import { inMemoryStore } from "@casemem/memory-inmem";
import { expect, test } from "vitest";

test.each([
  ["openLedger", (path) => openLedger({ path, key: "key" }), "BAD_CONFIG"],
  ["importMemories", (path) => importMemories(inMemoryStore(), path), "INVALID_INPUT"],
  ["readErasureList", (path) => readErasureList(path), "INVALID_INPUT"],
])("%s refuses an address for a path, and hides its password", async (_name, use, code) => {
  const error = await use("postgres://app:hunter2@127.0.0.1:1/db").catch((reason) => reason);
  expect(error).toMatchObject({ code, message: expect.stringContaining("not a URL") });
  expect(inspect(error)).not.toContain("hunter2");
});
