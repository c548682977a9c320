import { type Capability, type CaseMemoryStore, type Finding, isMemoryError } from "@casemem/core";
import { storeRecordOf } from "@casemem/core/internal";
import { ErasedSet, LOST_END } from "./ledger/erased-set.js";
import { pastRefusal } from "./ledger/follower.js";
import type { Ledger } from "./ledger/ledger.js";
import { PostgresLog } from "./ledger/postgres-log.js";
import { ledgerOf } from "./ledger/recording.js";
import { hasOtherLedger } from "./ledger/standing.js";
import { inspect } from "./ledger/survivors.js";
import { missingVectors } from "./missing-vectors.js";

export interface HealthReport {
  backend: string;
  location: string;
  /** How long the backend took to report on itself. */
  latencyMs: number;
  schemaVersion?: number;
  capabilities: Capability[];
  findings: Finding[];
}

const REPLAY = "Run casemem ledger replay.";

/** Checks the chain, and compares the store with it. */
async function restoreFindings(store: CaseMemoryStore, ledger: Ledger): Promise<Finding[]> {
  const erased = await ErasedSet.read(ledger, { store });
  const findings: Finding[] = [];
  if (erased.hasLostEnd) {
    findings.push({
      severity: "error",
      problem: "The store has followed entries that the ledger no longer has.",
      remedy: LOST_END,
    });
  }
  if (!store.capabilities.has("scan") || !store.capabilities.has("list")) return findings;
  const { found, covered } = await inspect(
    store,
    erased,
    await erased.safeguards.lackingIn(store, undefined),
    {},
  );
  if (covered.sure > 0) {
    const problem = `Memories that were erased, redacted or rectified are back, as after a restore: ${covered.sure}.`;
    findings.push({ severity: "error", problem, remedy: REPLAY });
  }
  if (found.safeguards.length > 0) {
    const problem = `Holds, releases or revoked keys have been undone, as after a restore: ${found.safeguards.length}.`;
    findings.push({ severity: "error", problem, remedy: REPLAY });
  }
  if (covered.unsure > 0) {
    findings.push({
      severity: "warning",
      problem: `Memories remain from an erasure that failed, is under way or was kept back by a hold: ${covered.unsure}.`,
      remedy: "casemem ledger verify lists them, and casemem ledger replay finishes the work.",
    });
  }
  return findings;
}

/** Without this, a ledger that is unset or mistyped would let a restored store pass. */
async function otherLedgerFindings(
  store: CaseMemoryStore,
  given?: Ledger | { url: string },
): Promise<Finding[]> {
  const record = await storeRecordOf(store)?.read();
  if (!hasOtherLedger(record, given && !("url" in given) ? given : undefined)) return [];
  return [
    {
      severity: "warning",
      problem: "The store has followed a ledger that was not given, so a restore may have gone unnoticed.",
      remedy:
        "Point CASEMEM_LEDGER at that ledger. If a new one has replaced it, give casemem ledger verify both.",
    },
  ];
}

async function ledgerFindings(store: CaseMemoryStore, ledger: Ledger | { url: string }): Promise<Finding[]> {
  const findings: Finding[] = [];
  try {
    const log = "url" in ledger ? await PostgresLog.at(ledger.url) : ledger.log;
    if (!("url" in ledger)) findings.push(...(await restoreFindings(store, ledger)));
    // Addresses cannot tell, since a pooler or an alias gives one database several.
    if (["postgres", "remote"].includes(store.backend) && (await log.sharesDatabase?.())) {
      findings.push({
        severity: "error",
        problem: `The ledger ${log.name} shares its database with a store, so a restore would roll both back.`,
        remedy:
          "Point CASEMEM_LEDGER at a database on another server. Take any entries there first, with casemem ledger copy.",
      });
    }
  } catch (error) {
    if (!isMemoryError(error)) throw error;
    findings.push({
      severity: "error",
      problem: `The ledger cannot be read, or compared with the store. [${error.code}]`,
      remedy: error.message,
    });
  }
  return findings;
}

/** Reaches the store and lists what could lose data, keep erased data or hide a memory from recall. For cross-tenant admins. */
export function checkHealth(store: CaseMemoryStore): Promise<HealthReport>;
/** Also checks a ledger's chain and place, and that no restore has undone it. For one that no erasure has created yet, give its address. */
export function checkHealth(
  store: CaseMemoryStore,
  options: { ledger?: Ledger | { url: string } },
): Promise<HealthReport>;
export async function checkHealth(
  store: CaseMemoryStore,
  options: { ledger?: Ledger | { url: string } } = {},
): Promise<HealthReport> {
  const { ledger = ledgerOf(store) } = options;
  const started = performance.now();
  const { schemaVersion, embedderId, findings: reported } = await store.diagnose();
  const latencyMs = Math.round(performance.now() - started);
  const findings = [...reported];
  // A backend that explains what it lacks knows the better remedy.
  const lacksUnexplained = (capability: Capability): boolean =>
    !store.capabilities.has(capability) && !reported.some(({ lacks }) => lacks === capability);
  if (lacksUnexplained("durable")) {
    findings.push({
      severity: "warning",
      problem: `The ${store.backend} backend loses its memories when the process ends.`,
      remedy: "Use a durable backend, such as sqlite or postgres, for anything but tests.",
    });
  }
  if (lacksUnexplained("complete-erasure")) {
    findings.push({
      severity: "warning",
      problem: `The ${store.backend} backend may keep a readable copy of what it erases.`,
      remedy: "Clear that copy on the server after each erasure, or use a backend with complete erasure.",
    });
  }
  await pastRefusal(async () => {
    findings.push(...(await missingVectors(store, embedderId)));
    findings.push(...(await otherLedgerFindings(store, ledger)));
    if (ledger) findings.push(...(await ledgerFindings(store, ledger)));
  });
  const { backend, location } = store;
  return { backend, location, latencyMs, schemaVersion, capabilities: [...store.capabilities], findings };
}
