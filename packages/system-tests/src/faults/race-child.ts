import { setImmediate } from "node:timers/promises";
import { openAt } from "./backends.js";
import { storeBatch } from "./caller.js";
import { childSettings } from "./child.js";

// On an entity id, writes numbered batches to it and reports each. On "stop", writes one more.

const { url, name } = childSettings<{ url: string; name: string }>();
const store = await openAt(url);
let stopping = false;

process.on("message", async (entityId: string) => {
  stopping = entityId === "stop";
  for (let n = 0, last = stopping; !last; n++) {
    last = stopping;
    await storeBatch(store, { tenantId: "acme", entityId }, `${name} ${n}`);
    process.send?.({ written: n + 1, last });
    await setImmediate();
  }
});
process.send?.("ready");
