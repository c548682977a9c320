import { once } from "node:events";
import { ADMIN, withStore } from "./backends.js";
import { childSettings } from "./child.js";

const { url } = childSettings<{ url: string }>();
// Loads the driver, so that the time which follows is the migration's.
await withStore(url, { principal: ADMIN, readOnly: true }, async () => {});
process.send?.("ready");
await once(process, "message");

await withStore(url, { principal: ADMIN, timeoutMs: 30_000 }, async (store) => {
  process.send?.("opened");
  await once(process, "message");
  await store.store({ tenantId: "later", entityId: "ann", domain: "chat", factId: "city", text: "Porto" });
});
process.send?.("stored");
