import { ADMIN, type Backend, startBackend, using, withStore } from "./backends.js";
import { startChild } from "./child.js";
import { type Breach, type Call, FACT, judge } from "./history.js";

export const SHARED = { tenantId: "acme", entityId: "shared", domain: "tickets" } as const;
export const TICKET = { tenantId: "acme", entityId: "shared", memoryId: "ticket" } as const;

/** Each process updates one. */
export const FIELDS = ["text", "caseId", "attributes", "importance"] as const;

export interface SharingSettings {
  url: string;
  seed: number;
  index: number;
  durationMs: number;
}

export interface SharingReport {
  updates: number;
  versions: number;
  erasures: number;
  searches: number;
  /** The oldest write of another process that a search missed. */
  longestLagMs: number;
  violations: Breach[];
}

/** Four processes update one memory, add versions to one fact, and search the notes that they all store and erase. */
export function sharedEntity(backend: Backend, durationMs: number, seed: number): Promise<SharingReport> {
  return using(startBackend(backend), async ({ url }) => {
    await withStore(url, { principal: ADMIN }, (store) =>
      store.storeAll([
        { ...SHARED, ...TICKET, text: "0", caseId: "0", attributes: { value: 0 }, importance: 0 },
        { ...SHARED, domain: "profile", factId: FACT, text: "city 0", createdAt: new Date(0) },
      ]),
    );
    const children = FIELDS.map((_, index) =>
      startChild("sharing-child", { url, seed, index, durationMs } satisfies SharingSettings),
    );
    try {
      const replies = () => Promise.all(children.map((child) => child.next<Call[] | "waiting">()));
      let last = await replies();
      for (; last.includes("waiting"); last = await replies())
        for (const child of children) child.process.send("go");
      const calls = last.flat() as Call[];
      const count = (kind: Call["kind"]) => calls.filter((call) => call.kind === kind).length;
      const versions = calls.filter((call) => call.kind === "set" && call.counter === FACT).length;
      return {
        updates: count("set") - versions + count("updated"),
        versions,
        erasures: count("erased"),
        searches: count("searched"),
        ...judge(calls),
      };
    } finally {
      await Promise.all(children.map((child) => child.stop()));
    }
  });
}
