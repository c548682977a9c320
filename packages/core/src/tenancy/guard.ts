import type { MemoryWrite } from "../spi/backend.js";
import { type Erasure, erasureTargets } from "../spi/erasure.js";
import { MemoryError, unsupported } from "../spi/errors.js";
import type { StorageOptions, StoreOptions } from "../spi/options.js";
import type { SearchRequest } from "../spi/search.js";
import type { Capability, Principal } from "../spi/store.js";
import { MemoryPermissions } from "./principal.js";

/** The capabilities that a request needs. `false` stands for one that it does not. */
type Needs = (Capability | false)[];

/** What decides whether a call of one method may go on. */
export interface Access<Checked = unknown> {
  /**
   * - `read` changes nothing. A read-only store refuses every other kind.
   * - `upkeep` changes no memory and no hold, so like a read it waits for no other call.
   * - `write` stores memories, `erase` removes them, and `change` is any other change. These keep their entity's order.
   */
  kind: "read" | "upkeep" | "write" | "erase" | "change";
  /** Who may call it: a principal of the request's tenant, a cross-tenant admin, or whoever may make its erasure. */
  guard: "tenant" | "admin" | "erasure";
  needs?: Capability;
  /** What it needs because of the fields of its request. */
  alsoNeeds?(checked: Checked, has: ReadonlySet<Capability>): Needs;
}

/** What a call is about: an entity, or without `entityId` a whole tenant. */
export interface Claim {
  tenantId: string;
  entityId?: string;
}

export function claimsOf({ kind }: Access, checked: unknown): readonly Claim[] {
  if (kind === "erase") return erasureTargets(checked as Erasure);
  return Array.isArray(checked) ? checked : [checked as Claim];
}

/** A field that the backend would drop is refused. */
export function needsOfWrites(writes: MemoryWrite[]): Needs {
  return [
    writes.some(({ idGiven }) => idGiven) && "caller-ids",
    writes.some(({ expiresAt }) => expiresAt !== undefined) && "expiry",
    writes.some(({ factId, sourceId }) => (factId ?? sourceId) !== undefined) && "history",
    writes.some(({ ticket }) => ticket !== undefined) && "fence",
  ];
}

export function needsOfRead(
  read: Omit<SearchRequest, "entityIds" | "domains"> & { gather?: unknown },
  has: ReadonlySet<Capability>,
): Needs {
  return [
    read.question !== undefined && !has.has("semantic-search") && "keyword-search",
    read.explain === true && "explain",
    (read.match === "loose" || read.timeZone !== undefined || read.gather !== undefined) && "loose-match",
    (read.factId !== undefined || read.asOf !== undefined || read.includeSuperseded === true) && "history",
  ];
}

/** `usual` is what the method needs when its request has no optional field. */
export function needsOfErasure(erasure: Erasure, usual: Capability): Needs {
  return [
    erasure.kind === "erase" && erasure.caseId !== undefined ? "erase-case" : usual,
    erasure.kind === "purge" && erasure.expiredBy !== undefined && "history",
  ];
}

export function notSealable(backend: string): MemoryError {
  return new MemoryError(
    "BAD_CONFIG",
    `The ${backend} backend cannot be sealed. Use one that keeps its rows in a database or a file. For a casemem server, give the keys to the server.`,
  );
}

export class Guard {
  readonly #backend: string;
  readonly #capabilities: ReadonlySet<Capability>;
  readonly #options: Pick<StoreOptions, "readOnly" | "acceptResidue">;

  constructor(
    backend: string,
    capabilities: readonly Capability[],
    { readOnly, acceptResidue, sealing }: StorageOptions,
  ) {
    if (sealing !== undefined && !capabilities.includes("sealed")) throw notSealable(backend);
    this.#backend = backend;
    this.#capabilities = new Set(capabilities);
    this.#options = { readOnly, acceptResidue };
  }

  /** Throws unless a validated call may go on: first for who is calling, then for what the store can do. */
  admit(access: Access, checked: unknown, principal: Principal): void {
    const { kind, guard, needs = false } = access;
    if (guard === "admin") MemoryPermissions.assertCrossTenantAdmin(principal);
    else
      for (const { tenantId } of claimsOf(access, checked))
        MemoryPermissions.assertTenant(tenantId, principal);
    if (kind !== "read" && this.#options.readOnly)
      throw new MemoryError("READ_ONLY", "The store is read-only. Open it without readOnly to change it.");
    this.need([needs, ...(access.alsoNeeds?.(checked, this.#capabilities) ?? [])]);
    if (kind === "erase" && !this.#capabilities.has("complete-erasure") && !this.#options.acceptResidue) {
      throw unsupported(
        this.#backend,
        '"complete-erasure": it keeps a readable copy',
        "Open it with acceptResidue: true to erase all the same.",
      );
    }
  }

  need(needs: Needs): void {
    const lacking = needs.find((capability) => capability && !this.#capabilities.has(capability));
    if (lacking) throw unsupported(this.#backend, `"${lacking}"`);
  }
}
