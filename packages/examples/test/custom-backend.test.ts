import { openStore } from "@casemem/core/container";
import inmem from "@casemem/memory-inmem";
import { runCaseMemoryStoreContract } from "@casemem/testkit";
import { expect, it } from "vitest";
import backend, { mapStore } from "../src/custom-backend/index.js";

runCaseMemoryStoreContract(
  "the example backend",
  async (options) => {
    const documents = new Map();
    const reopen = (given) => mapStore({ ...given, documents });
    return { store: await reopen(options), reopen, dump: () => JSON.stringify([...documents]) };
  },
  { lacks: ["durable", "fence", "history", "holds", "restriction", "scrub"] },
);

it("takes its place on the ladder", async () => {
  const store = await openStore({ backends: [inmem, backend], env: {} });
  expect(store.backend).toBe("map");
  await store.close();
});
