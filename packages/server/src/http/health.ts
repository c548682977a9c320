import { isRevoked, RECHECK_MS } from "@casemem/admin/internal";
import type { CaseMemoryStore } from "@casemem/core";
import { LRUCache } from "lru-cache";
import type { Protocol } from "./route.js";

export function health(store: CaseMemoryStore): Protocol {
  // Anyone may ask, so the store is asked at most once a second: for what every request needs of it.
  const probe = new LRUCache<"store", boolean>({
    max: 1,
    ttl: RECHECK_MS,
    fetchMethod: () =>
      isRevoked(store, { id: "probe", tenantId: "probe", isAdmin: true }).then(
        () => true,
        () => false,
      ),
  });
  return {
    routes: [
      { method: "GET", path: "/healthz", needs: "nothing", handle: (c) => c.json({ status: "ok" }) },
      {
        method: "GET",
        path: "/readyz",
        needs: "nothing",
        handle: async (c) =>
          (await probe.fetch("store")) ? c.json({ status: "ok" }) : c.json({ status: "unavailable" }, 503),
      },
    ],
  };
}
