import { expect, it } from "vitest";
import { hasLocalRedis, open, start } from "./support.js";

it.skipIf(!(await hasLocalRedis()))(
  "lists the holds of a tenant that has had none without a SCAN",
  async () => {
    const { url, client } = await start();
    const store = await open({ url });
    await store.hold({ tenantId: "acme", entityId: "ann", reference: "R" });
    await client.config("RESETSTAT");
    expect(await store.listHolds({ tenantId: "other" })).toEqual([]);
    expect(await client.info("commandstats")).not.toContain("cmdstat_scan");
    expect(await store.listHolds({ tenantId: "acme" })).toHaveLength(1);
    expect(await client.info("commandstats")).toContain("cmdstat_scan");
  },
);
