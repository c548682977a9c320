import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { importMemories } from "@casemem/admin";
import { agentMemory } from "@casemem/agents";
import { decorateStore } from "@casemem/core";
import { openAt } from "./backends.js";
import { childSettings } from "./child.js";
import { type Race, RECORDS, SECRET } from "./fence.js";

// Runs each race that it is sent. It says when that has begun, and then whether the first entity's write was refused.

const { url, fenced } = childSettings<{ url: string; fenced: boolean }>();
const opened = await openAt(url);
const capabilities = new Set([...opened.capabilities].filter((name) => fenced || name !== "fence"));
const store = decorateStore(opened, { capabilities });
const memory = agentMemory(store);

async function turns({ entityIds, pauseMs }: Race): Promise<boolean> {
  process.send?.("begun");
  const [isRefused = false] = await Promise.all(
    entityIds.map(async (userId) => {
      const [scope, user] = [{ tenantId: "acme", userId, threadId: "thread" }, "What is my address?"];
      const { systemPrompt } = await memory.recall(scope, user);
      await sleep(pauseMs);
      const [receipt] = await memory.save(scope, { user, assistant: `I recall: ${systemPrompt}` });
      return receipt?.erased;
    }),
  );
  return isRefused;
}

async function importing({ entityIds, pauseMs }: Race): Promise<boolean> {
  const lines = Array.from({ length: 2 * RECORDS }, (_, i) => {
    const place = { tenantId: "acme", entityId: entityIds[i % 2], domain: "chat", caseId: `case${i % 3}` };
    return `${JSON.stringify({ ...place, text: `${SECRET}, flat ${i}` })}\n`;
  });
  let begun: Promise<void> | undefined;
  const slow = decorateStore(store, {
    async storeAll(inputs) {
      if (!begun) process.send?.("begun");
      begun ??= sleep(pauseMs);
      await begun;
      return store.storeAll(inputs);
    },
  });
  return (await importMemories(slow, Readable.from([Buffer.from(lines.join(""))]))).skipped > 0;
}

process.on("message", async (race: Race) =>
  process.send?.(await (race.kind === "turn" ? turns : importing)(race)),
);
process.send?.("ready");
