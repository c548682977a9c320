import { type BackendDescriptor, type Capability, defineBackend, type MemoryStore } from "@casemem/core";
import { createStoreOn } from "@casemem/core/internal";
import { remoteBackend } from "./backend.js";
import { Client } from "./client.js";
import { checkSettings, type RemoteStoreOptions } from "./settings.js";

export type { RemoteStoreOptions };

/** Opens a store on a casemem server, with the capabilities of the server's own. A call needs both the principal and the key to allow it. */
export async function remoteStore(options: RemoteStoreOptions): Promise<MemoryStore> {
  const settings = checkSettings(options);
  const client = new Client(settings);
  const { capabilities } = await client.call<{ capabilities: Capability[] }>("describe", {});
  return createStoreOn(remoteBackend(client, settings.location, capabilities), options);
}

const backend: BackendDescriptor = defineBackend({
  name: "remote",
  priority: 55,
  schemes: ["casemem+http", "casemem+https"],
  options: ["apiKey"],
  open: (url, options) => remoteStore({ ...options, url }),
});

export default backend;
