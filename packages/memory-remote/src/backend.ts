import type { Capability, ScanPage } from "@casemem/core";
import {
  type Backend,
  type Errand,
  errands,
  noteHead,
  OPERATIONS,
  type StoreMethod,
} from "@casemem/core/internal";
import type { Client } from "./client.js";
import { inputOf, recordOf, revived } from "./wire.js";

async function eraseOnErrand(
  client: Client,
  kind: StoreMethod,
  request: object,
  errand: Errand,
): Promise<number> {
  const { erased, receipt } = await client.call<{ erased: number; receipt?: { ledgerHead?: string } }>(
    kind,
    { erasure: { kind, ...request }, reference: errand.reference || undefined },
    "eraseWithReceipt",
  );
  noteHead(errand, receipt?.ledgerHead);
  return erased;
}

export function remoteBackend(client: Client, location: string, capabilities: Capability[]): Backend {
  const keepsIds = capabilities.includes("caller-ids");
  async function forward(method: StoreMethod, request: unknown): Promise<unknown> {
    const errand = OPERATIONS[method]?.kind === "erase" && errands.getStore();
    if (errand) return eraseOnErrand(client, method, request as object, errand);
    return revived(await client.call(method, request)) ?? undefined;
  }
  return {
    name: "remote",
    location,
    capabilities,
    // Only a backend that writes an entity atomically can offer updates.
    atomicWrites: keepsIds && capabilities.includes("update"),
    purgesBesideWrites: true,
    forward,
    listHeldTenants: () => client.call("listHeldTenants", {}),
    write: (writes) => client.call("storeAll", { inputs: writes.map((write) => inputOf(write, keepsIds)) }),
    /** Only for `beforeWrite` hooks, which are shown the whole memory that an update changes. */
    async read(ref) {
      const [memory] = ((await forward("scan", { ...ref, includeExpired: true, limit: 1 })) as ScanPage)
        .memories;
      return memory && { ...recordOf(memory), seq: 0, stamp: 0 };
    },
  };
}
