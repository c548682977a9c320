import type { Capability, ScanPage } from "@casemem/core";
import type { Backend } from "@casemem/core/internal";
import type { Client } from "./client.js";
import { inputOf, recordOf, revived } from "./wire.js";

export function remoteBackend(client: Client, location: string, capabilities: Capability[]): Backend {
  const keepsIds = capabilities.includes("caller-ids");
  const forward = async (method: string, request: unknown): Promise<unknown> =>
    revived(await client.call(method, request)) ?? undefined;
  return {
    name: "remote",
    location,
    capabilities,
    // Only a backend that writes an entity atomically can offer updates.
    atomicWrites: keepsIds && capabilities.includes("update"),
    purgesBesideWrites: true,
    forward,
    write: (writes) => client.call("storeAll", { inputs: writes.map((write) => inputOf(write, keepsIds)) }),
    /** Only for `beforeWrite` hooks, which are shown the whole memory that an update changes. */
    async read(ref) {
      const [memory] = ((await forward("scan", { ...ref, includeExpired: true, limit: 1 })) as ScanPage)
        .memories;
      return memory && { ...recordOf(memory), seq: 0, stamp: 0 };
    },
  };
}
