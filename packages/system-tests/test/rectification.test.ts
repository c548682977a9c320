import { readFileSync } from "node:fs";
import { openLedger, rectifyMemory, redactMentions, replayLedger, verifyLedger } from "@casemem/admin";
import { runAs } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { remoteStore } from "@casemem/memory-remote";
import { createKey, memoryServer } from "@casemem/server";
import { listen } from "@casemem/server/internal";
import { temporaryPath } from "@casemem/test-support/json";
import { expect, it, onTestFinished } from "vitest";
import { ADMIN } from "../src/faults/backends.js";
import { installed, newStore } from "./faults/installed.js";

const secret = "a key that is only for tests";
const ann = { tenantId: "acme", entityId: "ann" };
const note = (memoryId, text, more = {}) => ({ ...ann, domain: "chat", memoryId, text, ...more });
const everything = async (store) => (await store.scan({ ...ann, includeExpired: true })).memories;

/** The store, and the ledger that its caller must name: none behind a server, which has its own. */
async function open(backend, ledger) {
  if (backend === "inmem") return { store: inMemoryStore({ principal: ADMIN }), ledger };
  if (backend === "remote") {
    const { url, close } = await listen(memoryServer(inMemoryStore(), { secret, ledger }), "127.0.0.1", 0);
    onTestFinished(() => close(0));
    const { key } = await createKey({ tenantId: "acme", can: ["read", "write", "list", "hold"] }, { secret });
    const options = { url, apiKey: key, principal: ADMIN };
    return { store: await remoteStore(options), reader: await remoteStore({ ...options, readOnly: true }) };
  }
  const { store } = await newStore(backend);
  return { store, ledger };
}

it.for(["inmem", "json", "sqlite", "postgres", "redis", "remote"])(
  "on %s, a rectification replaces the text, and a replay removes the wrong one",
  async (backend, { skip }) => {
    skip(["postgres", "redis"].includes(backend) && !installed(backend));
    const recordedIn = await openLedger({ path: temporaryPath(), key: secret });
    const { store, ledger } = await open(backend, recordedIn);
    await store.store(note("said", "Born in Graz", { importance: 0.5 }));
    await store.store(note("fact", "Comes from Graz", { sourceId: "said" }));
    await store.store(note("held", "Owes money", { caseId: "c" }));
    await store.hold({ ...ann, caseId: "c", reference: "Matter 1" });
    const backup = await everything(store);
    const rectify = (memoryId, text, more = {}) =>
      rectifyMemory(store, { ...ann, memoryId, text, ledger, reference: "DSR-1", ...more });

    expect(await rectify("said", "Born in Linz")).toMatchObject({
      memory: { text: "Born in Linz", importance: 0.5, createdAt: backup[0].createdAt },
      drawn: ["fact"],
      receipt: { kind: "rectify", reference: "DSR-1", ledgerHead: expect.stringMatching(/^\d+:/) },
    });
    expect((await rectify("fact", "Comes from Linz")).memory.sourceId).toBe("said");
    await expect(rectify("held", "Owes nothing")).rejects.toMatchObject({ code: "CONFLICT", held: true });
    const stale = { ifUnchanged: { text: "Born in Graz", attributes: {} } };
    await expect(rectify("said", "Born in Wels", stale)).rejects.toMatchObject({ code: "CONFLICT" });
    for (const [memoryId, text] of [
      ["absent", "x"],
      [undefined, "x"],
      ["said", undefined],
    ])
      await expect(rectify(memoryId, text)).rejects.toMatchObject({ code: "INVALID_INPUT" });
    expect(readFileSync(recordedIn.path, "utf8")).not.toMatch(/Graz|Linz|"said"|"ann"/);

    for (const [memories, left] of [
      [await everything(store), ["Born in Linz", "Comes from Linz", "Owes money"]],
      [backup, ["Owes money"]],
    ]) {
      const restored = inMemoryStore();
      await runAs(ADMIN, async () => {
        await restored.storeAll(memories);
        expect((await verifyLedger(restored, recordedIn)).survivors).toHaveLength(left.length === 3 ? 0 : 1);
        await replayLedger(restored, recordedIn);
        expect((await everything(restored)).map(({ text }) => text)).toEqual(left);
      });
    }
  },
);

it("a redaction over remote reaches the server's ledger", async () => {
  const ledger = await openLedger({ path: temporaryPath(), key: secret });
  const { store, reader } = await open("remote", ledger);
  await store.store(note("said", "Bo Lund is my boss"));
  const restored = inMemoryStore({ principal: ADMIN });
  await restored.storeAll(await everything(store));
  const options = { tenantId: "acme", terms: ["Bo Lund"], reference: "DSR-2" };
  await expect(redactMentions(reader, options)).rejects.toMatchObject({ code: "READ_ONLY" });
  expect(await redactMentions(store, options)).toMatchObject({
    rows: [{ memoryId: "said", status: "redacted" }],
    receipt: { erased: 1, reference: "DSR-2", ledgerHead: expect.stringMatching(/^\d+:/) },
  });
  await replayLedger(restored, ledger);
  expect(await everything(restored)).toMatchObject([{ text: "[redacted] is my boss" }]);
});
