import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { isMemoryError, type MemoryQuery, redactUrl } from "@casemem/core";
import { type GlobalFlags, UsageError } from "../flags.js";
import { refuseResidue, withStore } from "../stores.js";
import { fail, memoriesCounted, note, print, printResult } from "../terminal.js";

interface DemoFlags extends GlobalFlags {
  smoke?: boolean;
  serve?: boolean;
  acceptResidue?: boolean;
}

/** What a child process saw. */
interface StepReport {
  pid: number;
  memories: { entityId: string; memoryId: string; text: string }[];
  /** How many memories the entity had when the process connected. */
  found?: number;
}

const TENANT = "casemem-demo";
const DOMAIN = "chat";
const QUESTION = "What is the project codename?";
const FACT = "Remember that the project codename is Orchid.";
const TOLD = [
  "I prefer short answers.",
  FACT,
  "Our team meets on Tuesdays at ten.",
  "The project review is in Lisbon.",
];

function questionFor(entityId: string): MemoryQuery {
  return { tenantId: TENANT, entityIds: [entityId], domain: DOMAIN, question: QUESTION };
}

/** The part of the demo that runs in a child process. */
export async function demoStep(flags: GlobalFlags, step: string, entityId: string): Promise<void> {
  if (step !== "tell" && step !== "ask") throw new UsageError("The step must be tell or ask.");
  const report = await withStore(flags, "write", { principal: { tenantId: TENANT } }, async (store) => {
    if (step === "ask") {
      const found = (await store.query({ ...questionFor(entityId), question: undefined })).length;
      return { found, memories: await store.query(questionFor(entityId)) };
    }
    const ids = await store.storeAll(
      TOLD.map((text) => ({ tenantId: TENANT, entityId, domain: DOMAIN, text })),
    );
    return { memories: ids.map((memoryId, i) => ({ entityId, memoryId, text: TOLD[i] })) };
  });
  print(JSON.stringify({ pid: process.pid, ...report }));
}

async function runStep(flags: GlobalFlags, step: "tell" | "ask", entityId: string): Promise<StepReport> {
  const timeout = flags.timeout === undefined ? [] : ["--timeout", `${flags.timeout}ms`];
  const args = [process.argv[1] as string, "demo-step", step, entityId, ...timeout];
  // The address may hold a password, which arguments would show to other users.
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    env: { ...process.env, CASEMEM_URL: flags.url },
  }).catch((error) => {
    throw new Error(error.stderr?.trim().replace(/^error: /, "") || "A process of the demo failed.");
  });
  return JSON.parse(stdout);
}

async function play(
  flags: DemoFlags,
  checks: Record<string, boolean>,
  say: (line: string) => void,
): Promise<void> {
  const entityId = `demo-${randomUUID()}`;
  const principal = { tenantId: TENANT };
  await withStore(flags, "write", { principal, acceptResidue: flags.acceptResidue }, async (store) => {
    // Refuse now a store on which the demo could not clean up after itself.
    refuseResidue(store, flags);
    await store.checkErasure({ kind: "eraseEntity", tenantId: TENANT, entityId });
    let erased: number;
    try {
      const told = await runStep(flags, "tell", entityId);
      say(`1. Process ${told.pid} is told, under the id ${entityId}:`);
      for (const { text } of told.memories) say(`     "${text}"`);
      say("   It exits.");

      const asked = await runStep(flags, "ask", entityId);
      const best = asked.memories[0];
      checks.durable_id = told.memories.some(
        (sent) => sent.memoryId === best?.memoryId && sent.entityId === best.entityId,
      );
      checks.fact_recalled = best?.text.includes("Orchid") ?? false;
      checks.reconnect = asked.pid !== told.pid && asked.found === told.memories.length;
      say(`2. Process ${asked.pid} gets only that id and "${QUESTION}"`);
      say(best ? `   It recalls: "${best.text}"` : "   It recalls nothing.");

      checks.tenant_denied = await withStore(
        flags,
        "write",
        { principal: { tenantId: `${TENANT}-other` } },
        (other) =>
          other.query(questionFor(entityId)).then(
            () => false,
            (error) => (isMemoryError(error, "PERMISSION_DENIED") ? true : Promise.reject(error)),
          ),
      );
      say(`3. Another tenant asks the same, and is ${checks.tenant_denied ? "denied" : "NOT denied"}.`);
    } finally {
      erased = await store.eraseEntity(entityId, TENANT);
    }
    say(`4. The entity is erased: ${memoriesCounted(erased)}.`);
    const after = await runStep(flags, "ask", entityId);
    checks.erased = erased === TOLD.length && after.found === 0 && after.memories.length === 0;
    say(
      `5. Process ${after.pid} asks again, and finds ${after.memories.length === 0 ? "nothing" : memoriesCounted(after.memories.length)}.`,
    );
  });
}

export async function demo(flags: DemoFlags): Promise<void> {
  if (flags.serve) return (await import("./demo-serve.js")).serveDemo(flags);
  const folder = flags.url === undefined ? await mkdtemp(join(tmpdir(), "casemem-demo-")) : undefined;
  const url = flags.url ?? `sqlite:${join(folder as string, "demo.db")}`;
  const say = flags.json ? note : print;
  const checks = {
    durable_id: false,
    fact_recalled: false,
    reconnect: false,
    tenant_denied: false,
    erased: false,
  };
  say(`Store: ${redactUrl(url)}${folder ? " (temporary)" : ""}`);
  let failure: string | undefined;
  try {
    await play({ ...flags, url }, checks, say);
  } catch (error) {
    failure = (error as Error).message;
  } finally {
    if (folder) await rm(folder, { recursive: true, force: true });
  }
  const failed = Object.entries(checks).flatMap(([name, passed]) => (passed ? [] : [name]));
  const ok = failure === undefined && failed.length === 0;
  if (!ok) fail(failure ?? `These checks of the demo failed: ${failed.join(", ")}.`);
  printResult(flags, { ok, checks }, ok ? ["Every check passed. `casemem --help` lists the commands."] : []);
  if (flags.smoke) {
    const { durable_id, fact_recalled, reconnect } = checks;
    print(
      `AGENT_LAB_RESULT ${JSON.stringify({ v: 1, scenario: "memory", ok, checks: { durable_id, fact_recalled, reconnect } })}`,
    );
  }
}
