import type { Diagnosis, Finding } from "@casemem/core";
import type { Send } from "./connection.js";
import { readMarker } from "./marker.js";
import { infoIfAllowed, type Server, setting } from "./server.js";

export async function diagnose(server: Server): Promise<Diagnosis> {
  const perNode = await Promise.all(
    (await server.primaries()).map((send) => inspect(send, server.settings.minReplicas)),
  );
  const distinct = new Map(perNode.flat().map((finding) => [finding.problem, finding]));
  return { schemaVersion: (await readMarker(server))?.format, findings: [...distinct.values()] };
}

const UNCHECKED: Finding = {
  severity: "warning",
  problem:
    "The Redis user may not run INFO, so the version, eviction, persistence and replicas went unchecked, and a failover goes unnoticed by listings.",
  remedy: "Allow the user +info.",
};

export function evictionFinding(state: Record<string, string | undefined>): Finding | undefined {
  // The volatile policies evict only keys that expire, which memories' keys never do.
  if (!state.maxmemory_policy?.startsWith("allkeys")) return undefined;
  return {
    severity: state.maxmemory === "0" ? "warning" : "error",
    problem: `maxmemory-policy is ${state.maxmemory_policy}, so eviction deletes memories when Redis is full.`,
    remedy: "Set maxmemory-policy noeviction.",
  };
}

async function inspect(send: Send, minReplicas: number): Promise<Finding[]> {
  const state = await infoIfAllowed(send, "memory", "persistence", "replication");
  if (!state) return [UNCHECKED];
  const findings = [evictionFinding(state)].filter((finding) => finding !== undefined);
  const add = (severity: Finding["severity"], problem: string, remedy: string) =>
    findings.push({ severity, problem, remedy });
  const appendOnly = "Set appendonly yes and appendfsync always.";

  if (state.aof_enabled === "1") {
    const sync = await setting(send, "appendfsync");
    if (sync === undefined) {
      add(
        "warning",
        "The Redis user may not read appendfsync, so whether a power cut can lose writes and undo erasures is unknown.",
        "Check that appendfsync is always, or allow the user +config|get.",
      );
    } else if (sync !== "always") {
      add(
        "warning",
        `appendfsync is ${sync}, so a power cut can lose the last writes and undo the last erasures.`,
        appendOnly,
      );
    }
  } else if ((await setting(send, "save")) === "") {
    add("error", "Redis has no persistence, so a restart loses every memory.", appendOnly);
  } else {
    add(
      "warning",
      "The append-only file is off, so a crash loses the writes and undoes the erasures since the last snapshot.",
      appendOnly,
    );
  }
  if (state.rdb_last_bgsave_status === "err" || state.aof_last_write_status === "err") {
    add("error", "Redis failed to write to its disk.", "See its log, and check its disk space.");
  }

  const replicas = Number(state.connected_slaves);
  if (state.role !== "master") {
    add(
      "warning",
      "This server is a replica, which can serve erased memories while it lags.",
      "Connect to the primary.",
    );
  } else if (replicas < minReplicas) {
    add(
      "error",
      `minReplicas is ${minReplicas}, but a primary has ${replicas} replicas, so erasures fail.`,
      "Add replicas, or lower minReplicas.",
    );
  } else if (replicas > minReplicas) {
    add(
      "warning",
      "Erasures do not wait for every replica, so a failover can undo one.",
      `Set minReplicas to ${replicas}.`,
    );
  }
  return findings;
}
