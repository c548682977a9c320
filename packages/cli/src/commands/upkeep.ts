import { checkHealth, type HealthReport, type Ledger } from "@casemem/admin";
import {
  DEFAULT_TIMEOUT_MS,
  type Embedder,
  type Finding,
  isMemoryError,
  MemoryError,
  withTimeout,
} from "@casemem/core";
import { indexEarlierMemories } from "@casemem/core/internal";
import { embedderOptions } from "../embedder.js";
import { scrubLines } from "../erasing.js";
import type { GlobalFlags, LedgerFlags } from "../flags.js";
import { ledgerSettings, ledgerToRead } from "../settings.js";
import { ADMIN, CARRIED, chooseStore, nameOf, withStore } from "../stores.js";
import { fail, note, printResult, table, warn } from "../terminal.js";

export function scrub(flags: GlobalFlags): Promise<void> {
  return withStore(flags, "erase", { principal: ADMIN }, async (store) => {
    note(`Store: ${nameOf(store)}`);
    const report = await store.scrub();
    printResult(flags, report, scrubLines(report));
    if (report.status === "blocked") fail("The scrub was blocked, so erased bytes may remain.");
  });
}

async function printMigrations(flags: GlobalFlags): Promise<void> {
  const { ladder } = await chooseStore(flags.url);
  const backend = CARRIED.find(({ name }) => name === ladder.winner);
  if (ladder.error && backend === undefined) throw ladder.error;
  if (backend?.migrationSql === undefined) {
    throw new MemoryError(
      "UNSUPPORTED",
      `The ${ladder.winner} backend has no SQL to print. Give --url a postgres:// or sqlite: address.`,
    );
  }
  // The ladder's own `url` is redacted, and so only for showing.
  const { env } = process;
  const url = flags.url ?? env.CASEMEM_URL ?? env[`CASEMEM_${backend.name.toUpperCase()}_URL`];
  const isUsable = url !== undefined && ladder.error === undefined;
  const sql = await backend.migrationSql(
    isUsable ? url : (backend.defaultUrl ?? `${backend.schemes[0]}://`),
    { onWarning: warn },
  );
  if (flags.json) printResult(flags, { backend: backend.name, sql }, []);
  else process.stdout.write(`${sql.trimEnd()}\n`);
}

export function migrate(flags: GlobalFlags & { print?: boolean; language?: string }): Promise<void> {
  if (flags.print) return printMigrations(flags);
  // The application's address may say migrate=false, which this command exists to make up for.
  const options = { principal: ADMIN, migrate: true, language: flags.language };
  return withStore(flags, "write", options, async (store) => {
    const { backend, location } = store;
    const { schemaVersion } = await store.diagnose();
    const state =
      schemaVersion === undefined ? "has no schema to migrate" : `is at schema version ${schemaVersion}`;
    const indexed = await indexEarlierMemories(store, (tenantId) =>
      note(
        `Indexing the earlier memories of the tenant ${JSON.stringify(tenantId)}. The store can be used meanwhile.`,
      ),
    );
    printResult(flags, { backend, location, schemaVersion, indexed }, [
      `${nameOf(store)} ${state}.`,
      ...(indexed > 0 ? [`Memories indexed for large searches: ${indexed}`] : []),
    ]);
  });
}

export async function backends(flags: GlobalFlags): Promise<void> {
  const { ladder, reason, source } = await chooseStore(flags.url);
  const installed = source.backends ? [] : ladder.candidates;
  const carried = CARRIED.filter(({ name }) => !installed.some((candidate) => candidate.name === name));
  const candidates = [
    ...installed.map((candidate) => ({ ...candidate, from: "application" })),
    ...carried.map(({ name, priority, schemes }) => ({
      name,
      priority,
      schemes,
      from: "command",
      problem: undefined,
    })),
  ].sort((a, b) => b.priority - a.priority);
  const { winner, url, error, warnings } = ladder;
  printResult(
    flags,
    {
      winner,
      url,
      reason,
      candidates,
      warnings,
      error: error && { code: error.code, message: error.message },
    },
    [
      ...table([
        ["", "BACKEND", "PRIORITY", "FROM", "SCHEMES"],
        ...candidates.map(({ name, priority, from, schemes }) => [
          name === winner ? "*" : "",
          name,
          String(priority),
          from,
          schemes.join(" "),
        ]),
      ]),
      "",
      winner === undefined ? reason : `In use: ${url ?? winner}, ${reason}.`,
    ],
  );
  for (const warning of warnings) warn(warning);
  if (error) fail(error.message);
}

function findingOf(error: unknown, problem: string): Finding {
  if (!isMemoryError(error)) throw error;
  return { severity: "error", problem: `${problem} [${error.code}]`, remedy: error.message };
}

function tryEmbedder(embedder: Embedder, { timeout = DEFAULT_TIMEOUT_MS }: GlobalFlags): Promise<unknown> {
  const embed = (signal: AbortSignal) => embedder.embed(["test"], { purpose: "query", signal });
  return withTimeout("The embedder", timeout, embed, "raise --timeout");
}

export async function doctor(flags: GlobalFlags & LedgerFlags): Promise<void> {
  const { ladder, reason } = await chooseStore(flags.url);
  const findings: Finding[] = [];
  let health: HealthReport | undefined;
  let opened: Ledger | undefined;
  let planned: { url: string } | undefined;
  let embedder: Embedder | undefined;
  try {
    ({ embedder } = await embedderOptions(flags));
    if (embedder) await tryEmbedder(embedder, flags);
  } catch (error) {
    findings.push(findingOf(error, "The embedder does not work."));
  }
  try {
    const { ledger, awaited } = await ledgerToRead(flags);
    opened = ledger;
    if (awaited !== undefined) {
      const settings = ledgerSettings(flags);
      if (settings && "url" in settings) planned = settings;
      findings.push({
        severity: "warning",
        problem: `The ledger ${awaited} does not exist.`,
        remedy:
          "It is created when it is first needed. If it has been in use, correct CASEMEM_LEDGER or put the ledger back.",
      });
    }
  } catch (error) {
    findings.push(findingOf(error, "The ledger cannot be read."));
  }
  try {
    health = await withStore(flags, "read", { principal: ADMIN, embedder }, (store) =>
      checkHealth(store, { ledger: opened ?? planned }),
    );
    findings.push(...health.findings);
  } catch (error) {
    findings.push(findingOf(error, "The store cannot be opened."));
  }
  const ledger = opened && { path: opened.path, head: opened.head };
  const ok = findings.every(({ severity }) => severity !== "error");
  const facts = { ok, backend: ladder.winner, location: ladder.url, reason, reachable: health !== undefined };
  printResult(
    flags,
    { ...facts, ...health, embedder: embedder?.id, ledger, findings, warnings: ladder.warnings },
    [
      ...table([
        ["Backend", ladder.winner ?? "none"],
        ["Why", reason],
        ["Store", health?.location ?? ladder.url ?? "no address"],
        ["Reachable", health ? `yes (${health.latencyMs} ms)` : "no"],
        ...(health?.schemaVersion === undefined ? [] : [["Schema version", String(health.schemaVersion)]]),
        ...(embedder ? [["Embedder", embedder.id]] : []),
        ...(ledger ? [["Ledger", `${ledger.path}, head ${ledger.head}`]] : []),
      ]),
      "",
      ...findings.flatMap(({ severity, problem, remedy }) => [`${severity}: ${problem}`, `  ${remedy}`]),
      ...(findings.length === 0 ? ["No problems found."] : []),
    ],
  );
  if (!ok) process.exitCode = 1;
}
