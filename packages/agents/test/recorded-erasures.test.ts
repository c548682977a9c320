import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openLedger, recordErasures } from "@casemem/admin";
import { agentMemory, runTurn } from "@casemem/agents";
import { langGraphStore } from "@casemem/agents/langgraph";
import { memorySession } from "@casemem/agents/openai-agents";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { adminStore, FACT, SCOPE } from "./support.js";

describe.each([
  ["a turn", (store) => agentMemory(store).save(SCOPE, { user: FACT, assistant: "" })],
  [
    "a transcript",
    (store) => memorySession(store, { scope: SCOPE }).addItems([{ role: "user", content: FACT }]),
  ],
  ["a graph's put", (store) => langGraphStore(store, { entityOf: () => "alice" }).put(["m"], "k", { FACT })],
])("%s that began before an erasure, and saves while the ledger is being written,", (_name, write) => {
  async function savedAfter(beforeAppend) {
    const folder = mkdtempSync(join(tmpdir(), "casemem-agents-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const ledger = await openLedger({ path: join(folder, "ledger"), key: "k".repeat(32) });
    const append = ledger.append.bind(ledger);
    vi.spyOn(ledger, "append").mockImplementationOnce(async (entries) => {
      await sleep(20);
      beforeAppend();
      return append(entries);
    });
    const store = recordErasures(adminStore(), { ledger });
    const [erasure] = await runTurn(() =>
      Promise.allSettled([store.eraseEntity("alice", "acme"), write(store)]),
    );
    return [erasure.status, (await store.scan({ tenantId: "acme" })).memories.length];
  }

  test("saves nothing", async () => {
    expect(await savedAfter(() => {})).toEqual(["fulfilled", 0]);
  });

  test("is saved if the erasure is refused", async () => {
    const refuse = () => {
      throw new Error("The disk is full.");
    };
    expect(await savedAfter(refuse)).toEqual(["rejected", 1]);
  });
});
