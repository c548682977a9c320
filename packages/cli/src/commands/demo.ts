import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { agentMemory, type MemoryTurn } from "@casemem/agents";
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
  /** What an agent would be given for the question on the changed fact. */
  prompt?: string;
}

const TENANT = "casemem-demo";
const DOMAIN = "chat";
const QUESTION = "What is the project codename?";
const CHANGED_QUESTION = "Which plan are we on?";
const CHANGE = "Too pricey. Drop us down to Pro.";
/** Each turn is a thread of its own, a week after the one before. */
const TOLD: MemoryTurn[] = [
  { user: "Remember that the project codename is Orchid.", assistant: "I will." },
  { user: "We're on the Enterprise plan.", assistant: "Welcome aboard." },
  { user: "How do I export a report?", assistant: "Open it and choose Export." },
  { user: "Perfect.", assistant: "Glad to help." },
  { user: CHANGE, assistant: "Done, from your next invoice." },
  { user: "Is there a dark theme?", assistant: "Yes, under Appearance." },
  { user: "Thanks!", assistant: "Any time." },
];
const WEEK_MS = 7 * 86_400_000;

function questionFor(entityId: string): MemoryQuery {
  return { tenantId: TENANT, entityIds: [entityId], domain: DOMAIN, question: QUESTION };
}

/** The part of the demo that runs in a child process. */
export async function demoStep(flags: GlobalFlags, step: string, entityId: string): Promise<void> {
  if (step !== "tell" && step !== "ask") throw new UsageError("The step must be tell or ask.");
  let weeksAgo = 0;
  const options = { principal: { tenantId: TENANT }, clock: () => new Date(Date.now() - weeksAgo * WEEK_MS) };
  const report = await withStore(flags, "write", options, async (store): Promise<Omit<StepReport, "pid">> => {
    const memory = agentMemory(store, { domain: DOMAIN });
    if (step === "ask") {
      const found = (await store.query({ ...questionFor(entityId), question: undefined })).length;
      const { systemPrompt } = await memory.recall({ userId: entityId, threadId: "new" }, CHANGED_QUESTION);
      return { found, memories: await store.query(questionFor(entityId)), prompt: systemPrompt };
    }
    const memories: StepReport["memories"] = [];
    for (const [at, turn] of TOLD.entries()) {
      weeksAgo = TOLD.length - at;
      const [receipt] = await memory.save({ userId: entityId, threadId: `week-${at}` }, turn);
      for (const [side, memoryId] of (receipt?.memoryIds ?? []).entries())
        memories.push({ entityId, memoryId, text: side === 0 ? turn.user : turn.assistant });
    }
    return { memories };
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
      say(
        `1. Process ${told.pid} saves a chat of ${TOLD.length} weeks, under the id ${entityId}. The user says:`,
      );
      for (const { user } of TOLD) say(`     "${user}"`);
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
      checks.change_shown = asked.prompt?.includes(CHANGE) ?? false;
      say(
        `   For "${CHANGED_QUESTION}", which shares no subject word with the change, an agent's prompt gets:`,
      );
      for (const line of asked.prompt?.split("\n").slice(1) ?? []) say(`     ${line}`);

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
    checks.erased = erased === 2 * TOLD.length && after.found === 0 && after.memories.length === 0;
    say(
      `5. Process ${after.pid} asks again, and finds ${after.memories.length === 0 ? "nothing" : memoriesCounted(after.memories.length)}.`,
    );
  });
}

export async function demo(flags: DemoFlags): Promise<void> {
  if (flags.serve) return (await import("./demo-serve.js")).serveDemo(flags);
  const folder = flags.url === undefined ? await mkdtemp(join(tmpdir(), "casemem-demo-")) : undefined;
  // The temporary store must not take the user's key store for its own, here or in a child process.
  if (folder) for (const name of ["CASEMEM_SEAL_KEYS", "CASEMEM_SEAL_MASTER"]) delete process.env[name];
  const url = flags.url ?? `sqlite:${join(folder as string, "demo.db")}`;
  const say = flags.json ? note : print;
  const checks = {
    durable_id: false,
    fact_recalled: false,
    change_shown: false,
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
