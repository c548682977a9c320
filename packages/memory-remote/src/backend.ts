import {
  type Capability,
  type Hold,
  type Memory,
  MemoryError,
  type ScanPage,
  type StoreBackend,
} from "@casemem/core";
import type { Relay } from "@casemem/core/internal";
import type { Client } from "./client.js";
import { inputOf, patchOf, recordOf, revived } from "./wire.js";

export function remoteBackend(client: Client, location: string, capabilities: Capability[]): StoreBackend {
  const keepsIds = capabilities.includes("caller-ids");
  async function page(method: "scan" | "search", request: object): Promise<ScanPage> {
    const found = await client.call<ScanPage>(method, request);
    return { ...found, memories: found.memories.map(revived) };
  }
  return {
    name: "remote",
    location,
    capabilities,
    // Only a backend that writes an entity atomically can offer updates.
    atomicWrites: keepsIds && capabilities.includes("update"),
    purgesBesideWrites: true,
    write: (writes) => client.call("storeAll", { inputs: writes.map((write) => inputOf(write, keepsIds)) }),
    erase: () =>
      Promise.reject(
        new MemoryError("UNSUPPORTED", "An erasure goes to the server whole, and never as targets."),
      ),
    query: async (query) => (await client.call<Memory[]>("query", query)).map(revived),
    search: (request) => page("search", request),
    count: (selection) => client.call("count", selection),
    scan: (request) => page("scan", request),
    /** Only for `beforeWrite` hooks, which are shown the whole memory. */
    async read(ref) {
      const [memory] = (await page("scan", { ...ref, includeExpired: true, limit: 1 })).memories;
      return memory && { ...recordOf(memory), seq: 0, stamp: 0 };
    },
    async hold({ createdAt, ...hold }) {
      await client.call("hold", { ...hold, createdAt: new Date(createdAt) });
    },
    releaseHold: (request) => client.call("releaseHold", request),
    listHolds: async (request) =>
      (await client.call<Hold[]>("listHolds", request)).map((hold) => ({
        ...hold,
        createdAt: new Date(hold.createdAt).getTime(),
      })),
    takeTickets: (request) => client.call("takeTickets", request),
    listTenants: () => client.call("listTenants", {}),
    listEntities: (request) => client.call("listEntities", request),
    reembed: (request) => client.call("reembed", request),
    scrub: () => client.call("scrub", {}),
    diagnose: () => client.call("diagnose", {}),
  };
}

export function relayTo(client: Client): Relay {
  return {
    erase: ({ kind, ...request }) => client.call(kind, request),
    checkErasure: (erasure) => client.call("checkErasure", erasure),
    async update(ref, change) {
      const memory = await client.call<Memory | null>("update", { ref, patch: patchOf(change) });
      return memory ? revived(memory) : undefined;
    },
  };
}
