import type { MemoryWrite } from "../spi/backend.js";
import type { Erasure } from "../spi/erasure.js";
import { MemoryError, unsupported } from "../spi/errors.js";
import type { StoreOptions } from "../spi/options.js";
import type { SearchRequest } from "../spi/search.js";
import type { Capability, Principal } from "../spi/store.js";
import { denied, MemoryPermissions, resolvePrincipal } from "./principal.js";

const ERASURE_CAPABILITY: Record<Erasure["kind"], Capability> = {
  erase: "erase-domain",
  eraseEntity: "erase-entity",
  eraseById: "erase-by-id",
  eraseFact: "history",
  eraseEntityAcrossTenants: "erase-entity",
  eraseTenant: "erase-tenant",
  purge: "purge",
};

type PrincipalOption = StoreOptions["principal"];

function actorOf(option: PrincipalOption): Principal {
  const principal = resolvePrincipal(option);
  if (typeof principal === "string") throw denied(principal);
  return principal;
}

/** Throws unless a validated call may go on: first for who is calling, then for what the store can do. */
export class Guard {
  readonly #backend: string;
  readonly #capabilities: ReadonlySet<Capability>;
  readonly #options: Pick<StoreOptions, "readOnly" | "acceptResidue">;

  constructor(
    backend: string,
    capabilities: readonly Capability[],
    { readOnly, acceptResidue }: StoreOptions,
  ) {
    this.#backend = backend;
    this.#capabilities = new Set(capabilities);
    this.#options = { readOnly, acceptResidue };
  }

  tenant<T extends { tenantId: string }>(request: T, caller: PrincipalOption): T {
    MemoryPermissions.assertTenant(request.tenantId, actorOf(caller));
    return request;
  }

  admin(caller: PrincipalOption): void {
    MemoryPermissions.assertCrossTenantAdmin(actorOf(caller));
  }

  need(capability: Capability): void {
    if (!this.#capabilities.has(capability)) throw unsupported(this.#backend, `"${capability}"`);
  }

  writable(): void {
    if (this.#options.readOnly)
      throw new MemoryError("READ_ONLY", "The store is read-only. Open it without readOnly to change it.");
  }

  writes(writes: MemoryWrite[], caller: PrincipalOption): MemoryWrite[] {
    const principal = actorOf(caller);
    for (const { tenantId } of writes) MemoryPermissions.assertTenant(tenantId, principal);
    this.writable();
    for (const write of writes) this.fields(write);
    return writes;
  }

  /** For a change that is neither a plain write nor an erasure. */
  change<T extends { tenantId: string }>(request: T, caller: PrincipalOption, capability: Capability): T {
    this.tenant(request, caller);
    this.writable();
    this.need(capability);
    return request;
  }

  /** A field that the backend would drop is refused. */
  fields(write: MemoryWrite): MemoryWrite {
    if (write.idGiven) this.need("caller-ids");
    if (write.expiresAt !== undefined) this.need("expiry");
    if ((write.factId ?? write.sourceId) !== undefined) this.need("history");
    return write;
  }

  query<T extends Omit<SearchRequest, "entityIds" | "domains">>(query: T, caller: PrincipalOption): T {
    this.tenant(query, caller);
    if (query.question !== undefined && !this.#capabilities.has("semantic-search"))
      this.need("keyword-search");
    if (query.explain) this.need("explain");
    if (query.match === "loose" || query.timeZone !== undefined) this.need("loose-match");
    if (query.factId !== undefined || query.asOf || query.includeSuperseded) this.need("history");
    return query;
  }

  erasure(erasure: Erasure, caller: PrincipalOption): Erasure {
    if (erasure.kind === "eraseTenant" || erasure.kind === "eraseEntityAcrossTenants") this.admin(caller);
    else this.tenant(erasure, caller);
    this.writable();
    this.need(erasure.kind === "erase" && erasure.caseId ? "erase-case" : ERASURE_CAPABILITY[erasure.kind]);
    if (erasure.kind === "purge" && erasure.expiredBy) this.need("history");
    if (!this.#capabilities.has("complete-erasure") && !this.#options.acceptResidue) {
      throw unsupported(
        this.#backend,
        '"complete-erasure": it keeps a readable copy',
        "Open it with acceptResidue: true to erase all the same.",
      );
    }
    return erasure;
  }
}
