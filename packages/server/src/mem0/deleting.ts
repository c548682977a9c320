import type { Receipt } from "@casemem/admin";
import { MemoryError, scanPages } from "@casemem/core";
import { factOf } from "@casemem/core/internal";
import type { Caller } from "../access/caller.js";
import { HttpError } from "../http/failure.js";
import {
  entityOf,
  factRefOf,
  invalid,
  leadingField,
  notFound,
  OWNER_FIELDS,
  type Owner,
  scopeOf,
} from "./ids.js";
import { checked, ownerId } from "./requests.js";

interface Deleted {
  message: string;
  receipt?: Receipt;
}

export async function deleteOne({ key, store }: Caller, id: string): Promise<Deleted> {
  if ((await store.eraseFact(factRefOf(key, id))) === 0) throw notFound();
  return { message: "Memory deleted." };
}

/** Repeating it is safe, so an id that is missing does not spare the others. */
export async function deleteBatch({ key, store }: Caller, ids: string[]): Promise<Deleted> {
  const refs = [...new Set(ids)].map((id) => factRefOf(key, id));
  let missing = 0;
  for (const ref of refs) if ((await store.eraseFact(ref)) === 0) missing++;
  if (missing > 0)
    throw new HttpError(
      404,
      "INVALID_INPUT",
      `No memory has ${missing} of the ids. The others were deleted.`,
    );
  return { message: `Memories deleted: ${refs.length}.` };
}

/** In Mem0 such a delete reaches into every user's memories, so a caller must not take ours for one that did. */
function report(erased: number, owner: Owner): string {
  if (erased > 0 || owner.user_id) return `Memories deleted, with older versions: ${erased}.`;
  throw new MemoryError(
    "UNSUPPORTED",
    "Nothing was deleted. A delete without a user_id reaches only memories that were added without one.",
  );
}

/** Within one entity and the key's domain. */
export async function deleteAll({ key, rights, store }: Caller, owner: Owner): Promise<Deleted> {
  const scope = scopeOf(key, owner);
  const place = owner.run_id ? { ...scope, caseId: owner.run_id } : scope;
  const narrowing = (["agent_id", "app_id"] as const).filter((id) => owner[id] && id !== leadingField(owner));
  if (narrowing.length === 0) return { message: report(await store.erase(place), owner) };
  // Without it the attributes would come back empty, and nothing would match.
  rights.need("read");
  const factIds = new Set<string>();
  for await (const page of scanPages(store, { ...place, includeExpired: true }))
    for (const memory of page)
      if (narrowing.every((id) => memory.attributes[id] === owner[id])) factIds.add(factOf(memory));
  let erased = 0;
  for (const factId of factIds) erased += await store.eraseFact({ ...scope, factId });
  return { message: report(erased, owner) };
}

/** In every domain. */
export async function deleteEntity(caller: Caller, type?: string, name?: string): Promise<Deleted> {
  const field = OWNER_FIELDS.find((each) => each === `${type}_id`);
  if (!field) throw invalid("An entity's type is user, agent, app or run.");
  const owner = { [field]: checked(ownerId, name, "The entity's name") };
  const { tenantId } = caller.key;
  const { erased, receipt } = await caller.erase({
    kind: "eraseEntity",
    tenantId,
    entityId: entityOf(owner),
  });
  return { message: report(erased, owner), receipt };
}
