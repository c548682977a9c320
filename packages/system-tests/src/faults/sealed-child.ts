import { writeSync } from "node:fs";
import { isMemoryError } from "@casemem/core";
import { rotateKeys, sealing } from "@casemem/seal";
import { ADMIN, openAt } from "./backends.js";
import { childSettings } from "./child.js";
import { seeded } from "./random.js";
import type { Call, ChildSettings } from "./sealed.js";

// Calls at random until it is killed, and prints each call before it begins and again when it has ended.

const { url, keys, masters, seed, tenantId, entityIds } = childSettings<ChildSettings>();
const random = seeded(seed);
const store = await openAt(url, { principal: ADMIN, sealing: sealing({ keys, master: masters }) });
/** The monotonic clock is the whole machine's, so it orders the calls of all processes. */
const now = (): number => Number(process.hrtime.bigint() / 1_000n);

const CALLS: Record<Call["kind"], (entityId: string, id: string) => Promise<unknown>> = {
  write: (entityId, id) => store.store({ tenantId, entityId, domain: "chat", memoryId: id, text: id }),
  erase: (entityId) => store.eraseEntity(entityId, tenantId),
  hold: (entityId, holdId) => store.hold({ tenantId, entityId, holdId, reference: "R" }),
  // It covers no memory, so each erasure must move it to a new key.
  "hold elsewhere": (entityId, holdId) =>
    store.hold({ tenantId, entityId, holdId, domain: "billing", reference: "R" }),
  async rotate() {
    // The master key that is in use is refused, and another process may change which that is.
    for (let turn = 0; ; turn++) {
      try {
        return await rotateKeys({
          keys,
          master: masters,
          newMaster: masters[turn % masters.length] as string,
        });
      } catch (error) {
        if (!isMemoryError(error, "BAD_CONFIG") || !error.message.includes("already")) throw error;
      }
    }
  },
};
const SHARES: [Call["kind"], number][] = [
  ["write", 22],
  ["erase", 12],
  ["hold elsewhere", 3],
  ["rotate", 2],
  ["hold", 1],
];
const KINDS = SHARES.flatMap(([kind, share]) => Array<Call["kind"]>(share).fill(kind));

async function keepCalling(caller: number): Promise<void> {
  for (let i = 0; ; i++) {
    const kind = KINDS[random(KINDS.length)] as Call["kind"];
    const entityId = entityIds[random(entityIds.length)] as string;
    const call: Call = { id: `${seed}.${caller}.${i}`, kind, entityId, began: now() };
    writeSync(1, `${JSON.stringify(call)}\n`);
    const outcome = await CALLS[kind](entityId, call.id).then(
      () => "done",
      (error) => (isMemoryError(error) && error.held ? "held" : `${error.code}: ${error.message}`),
    );
    writeSync(1, `${JSON.stringify({ ...call, ended: now(), outcome })}\n`);
  }
}

process.once("message", () => Promise.all([0, 1].map(keepCalling)));
process.send?.("ready");
