import type { HealthReport, Proof, ProofEntry, Receipt, RedactReport, VerifyReport } from "@casemem/admin";
import type { EntitySummary } from "@casemem/admin/internal";
import type { RecallExplanation } from "@casemem/agents/internal";
import type { Capability, EntityPage, Hold, Memory, SearchPage } from "@casemem/core";

/** As it comes in JSON. */
export type Wire<T> = T extends Date
  ? string
  : T extends object
    ? { [Field in keyof T]: Field extends "attributes" ? T[Field] : Wire<T[Field]> }
    : T;
export type Row = Wire<Memory>;
export type Summary = Wire<EntitySummary>;
export type ServedProof = Omit<Proof, "ledgers" | "entries"> & {
  head: string;
  report: string;
  entries: Omit<ProofEntry, "ledger">[];
};
export type Permission = "read" | "write" | "forget" | "erase" | "list" | "hold" | "admin";

export interface Description {
  key: {
    id: string;
    name?: string;
    tenantId: string;
    entityId?: string;
    domains?: string[];
    can: Permission[];
  };
  backend: string;
  capabilities: Capability[];
  hasLedger: boolean;
}

interface Results {
  describe: Description;
  listTenants: string[];
  listEntities: EntityPage;
  summarizeEntity: EntitySummary;
  count: number;
  query: Memory[];
  search: SearchPage;
  takeTickets: string[];
  store: string;
  update: Memory | null;
  explainRecall: RecallExplanation;
  listHolds: Hold[];
  hold: string;
  releaseHold: boolean;
  countErasure: number;
  eraseWithReceipt: { erased: number; receipt?: Receipt };
  findMentions: Memory[];
  redactMentions: RedactReport;
  proveErasure: ServedProof;
  verifyLedger: Omit<VerifyReport, "erasures" | "ledgers">;
  checkHealth: HealthReport;
}

export interface Api {
  call<Name extends keyof Results>(
    name: Name,
    body: object,
    signal?: AbortSignal,
  ): Promise<Wire<Results[Name]>>;
  download(body: object): Promise<Blob>;
}

/** An application may mount the server under a path. */
const BASE = `${location.origin}${location.pathname.replace(/\/$/, "")}/casemem/v1/`;
const UNREACHABLE = "The server cannot be reached. Check that it is running.";

/** `onRefused` hears of a key that is no longer accepted. */
export function apiWith(key: string, onRefused: (message: string) => void): Api {
  async function post(name: string, body: object, signal?: AbortSignal): Promise<Response> {
    const response = await fetch(BASE + name, {
      method: "POST",
      // A proxy in front may have its own use for Authorization.
      headers: { "X-API-Key": key, "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal,
    }).catch((cause: unknown) => Promise.reject(new Error(UNREACHABLE, { cause })));
    if (response.ok) return response;
    const isOurs = response.headers.get("Content-Type")?.includes("json");
    const message: string = isOurs
      ? (await response.json()).message
      : `${UNREACHABLE} (HTTP ${response.status})`;
    if (response.status === 401) onRefused(message);
    throw new Error(message);
  }
  return {
    call: async (name, body, signal) => (await (await post(name, body, signal)).json()).result,
    download: async (body) => (await post("exportMemories", body)).blob(),
  };
}
