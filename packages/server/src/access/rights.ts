import type { Proof } from "@casemem/admin";
import { type Erasure, erasureTargets, type Memory, MemoryError, type Principal } from "@casemem/core";
import { isHeldConflict } from "@casemem/core/internal";
import type { Key, Permission } from "../keys/key.js";

const WITHHELD = "(withheld)";

export function denied(reason: string): MemoryError {
  return new MemoryError("PERMISSION_DENIED", reason);
}

/** The refusal of a key that has none of the `wanted` permissions. */
export class MissingPermission extends MemoryError {
  readonly key: Key;
  readonly wanted: readonly Permission[];

  constructor(key: Key, wanted: readonly Permission[]) {
    const names = wanted.map((permission) => `"${permission}"`).join(" or ");
    super("PERMISSION_DENIED", `This call needs a key that can ${names}.`);
    this.key = key;
    this.wanted = wanted;
  }

  /** `instanceof` is true of every `MemoryError`. */
  static is(error: unknown): error is MissingPermission {
    return error instanceof Error && error.constructor === MissingPermission;
  }
}

/** What a call reaches. An absent entity or domain stands for all of them. */
export interface Reach {
  tenantId: string;
  entityId?: string;
  domain?: string;
}

/** Answers what one key may do. The methods that return nothing throw `PERMISSION_DENIED`. */
export class Rights {
  readonly key: Key;
  readonly principal: Principal;

  constructor(key: Key) {
    this.key = key;
    this.principal = { tenantId: key.tenantId, actorId: key.name ?? key.id };
    if (this.has("admin")) this.principal.crossTenantAdmin = true;
  }

  has(permission: Permission): boolean {
    return this.key.can.includes(permission);
  }

  /** Any one of them will do. */
  need(...permissions: readonly Permission[]): void {
    if (!permissions.some((permission) => this.has(permission)))
      throw new MissingPermission(this.key, permissions);
  }

  hasDomain(domain: string | undefined): boolean {
    const { domains } = this.key;
    return domains === undefined || (domain !== undefined && domains.includes(domain));
  }

  tenant(tenantId: string): void {
    if (tenantId !== this.key.tenantId && !this.has("admin"))
      throw denied("The key is for another tenant. Use a key of this one.");
  }

  entity({ tenantId, entityId }: Reach): void {
    this.tenant(tenantId);
    if (this.key.entityId !== undefined && entityId !== this.key.entityId)
      throw denied("The key is for one entity, and this call reaches beyond it.");
  }

  domain(domain: string | undefined): void {
    if (!this.hasDomain(domain))
      throw denied("The key is for some domains, and this call reaches beyond them.");
  }

  place(place: Reach): void {
    this.entity(place);
    this.domain(place.domain);
  }

  /** For a read that `list` alone may make, as long as nothing in it tests what the memories say. */
  browse({ spansEntities, testsContent }: { spansEntities: boolean; testsContent: boolean }): void {
    if (spansEntities) this.need("list");
    if (testsContent) this.need("read");
    this.need("read", "list");
  }

  /** An erasure is never narrowed to fit the key: it would report as done what was not. */
  erasure(erasure: Erasure): void {
    if (erasure.kind === "eraseTenant" || erasure.kind === "eraseEntityAcrossTenants") this.need("admin");
    for (const target of erasureTargets(erasure)) {
      const { entityId, domain, memoryId } = target;
      this.need(entityId !== undefined && (domain ?? memoryId) !== undefined ? "forget" : "erase");
      if (erasure.kind === "purge" && entityId === undefined) this.need("list");
      // An id names no domain, so its domain is looked up when the erasure runs.
      if (erasure.kind === "eraseById") this.entity(target);
      else this.place(target);
    }
  }

  /** A key for one entity is that person's, who has no need to know where the store is. */
  shownLocation(location: string): string {
    return this.key.entityId === undefined ? location : WITHHELD;
  }

  /** The person under a hold must not read its reference with a key of their own. */
  get namesHolds(): boolean {
    return this.has("hold") || this.has("list");
  }

  /** A proof is made from the whole tenant, so it may name holds and entities that this key must not learn of. */
  shownProof(proof: Proof): Proof {
    const hidden = this.key.entityId === undefined ? [] : proof.similarIds;
    return {
      ...proof,
      location: this.shownLocation(proof.location),
      holds: proof.holds.map((hold) =>
        this.namesHolds ? hold : { ...hold, holdId: WITHHELD, reference: WITHHELD },
      ),
      similarIds: proof.similarIds.filter((id) => !hidden.includes(id)),
      problems: proof.problems.filter(
        (problem) => !hidden.some((id) => problem.includes(JSON.stringify(id))),
      ),
    };
  }

  /** A hold's refusal quotes its reference. */
  rethrow(error: unknown): never {
    if (!isHeldConflict(error) || this.namesHolds) throw error;
    throw new MemoryError(
      "CONFLICT",
      'The legal hold on these memories forbids this change. A key that can "hold" or "list" is told its name.',
      { held: true },
    );
  }

  /** The memory as this key may see it: without `read`, only its ids, times and importance. */
  shown(memory: Memory): Memory {
    if (this.has("read")) return memory;
    const { embedding: _embedding, explanation: _explanation, score: _score, ...rest } = memory;
    return { ...rest, text: "", attributes: {} };
  }
}
