import { createKey, memoryServer } from "@casemem/server";
import { listen } from "@casemem/server/internal";

const secret = "a secret that is only for tests";
const EVERYTHING = ["read", "write", "forget", "erase", "list", "hold", "admin"];

export async function keyFor(grant = {}) {
  return (await createKey({ tenantId: "acme", can: EVERYTHING, ...grant }, { secret })).key;
}

/** A real server on a loopback port. Closing it closes the store. */
export async function serve(store, options = {}) {
  const { url, close } = await listen(memoryServer(store, { secret, ...options }), "127.0.0.1", 0);
  return { url, close: () => close().then(() => store.close()) };
}
