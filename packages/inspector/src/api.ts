import type {
  HealthReport,
  Mention,
  Proof,
  ProofEntry,
  Receipt,
  RectifyReport,
  RedactReport,
  VerifyReport,
} from "@casemem/admin";
import type { EntitySummary, ErasurePreview } from "@casemem/admin/internal";
import type { RecallExplanation } from "@casemem/agents/internal";
import type { Capability, EntityPage, Hold, Memory, ScanPage, SearchPage } from "@casemem/core";
import { inPlainWords, Unanswered } from "./failures.js";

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
export type LedgerCheck = Omit<VerifyReport, "erasures" | "ledgers"> & {
  standing?: { isRestored: boolean; lacksEntries: boolean };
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
  scan: ScanPage;
  takeTickets: string[];
  store: string;
  rectifyMemory: RectifyReport;
  explainRecall: RecallExplanation;
  listHolds: Hold[];
  hold: string;
  releaseHold: boolean;
  countErasure: number;
  previewErasure: ErasurePreview;
  eraseWithReceipt: { erased: number; receipt?: Receipt };
  findMentions: Mention[];
  redactMentions: RedactReport;
  proveErasure: ServedProof;
  verifyLedger: LedgerCheck;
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

/**
 * `onRefused` hears of a key that is no longer accepted. Once `signedOut` is aborted, a call under way goes on at the
 * server and never settles here, so that nothing of it reaches whoever signs in next.
 */
export function apiWith(key: string, signedOut: AbortSignal, onRefused: (message: string) => void): Api {
  async function exchange(name: string, body: object, signal?: AbortSignal): Promise<[Response, Blob]> {
    const response = await fetch(BASE + name, {
      method: "POST",
      // A proxy in front may have its own use for Authorization.
      headers: { "X-API-Key": key, "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal,
    });
    return [response, await response.blob()];
  }
  async function post(name: string, body: object, signal?: AbortSignal): Promise<Blob> {
    const [response, content] = await exchange(name, body, signal).catch((cause: unknown) =>
      Promise.reject(new Unanswered(UNREACHABLE, { cause })),
    );
    if (response.ok) return content;
    if (!content.type.includes("json")) throw new Unanswered(`${UNREACHABLE} (HTTP ${response.status})`);
    const { message } = JSON.parse(await content.text());
    if (response.status === 401 && !signedOut.aborted) onRefused(message);
    // A database that timed out may have made the change.
    throw response.status >= 500 ? new Unanswered(message) : new Error(inPlainWords(message));
  }
  const whileSignedIn = <T>(work: Promise<T>): Promise<T> =>
    work.finally(() => signedOut.aborted && new Promise(() => {}));
  return {
    call: (name, body, signal) =>
      whileSignedIn(
        post(name, body, signal).then(async (content) => JSON.parse(await content.text()).result),
      ),
    download: (body) => whileSignedIn(post("exportMemories", body)),
  };
}
