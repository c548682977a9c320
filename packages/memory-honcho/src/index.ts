import { type BackendDescriptor, defineBackend, type MemoryStore } from "@casemem/core";
import { SERVICE_OPTIONS } from "@casemem/core/internal";
import { openServiceStore, type ServiceOptions, serviceSettings } from "@casemem/core/service";

export type HonchoStoreOptions = ServiceOptions;

/** Opens a store on a self-hosted Honcho server. */
export async function honchoStore(options: HonchoStoreOptions): Promise<MemoryStore> {
  const settings = serviceSettings("honcho", options);
  // Loaded when used, since the command imports every backend and zod is slow to load.
  const { honchoDriver } = await import("./driver.js");
  return openServiceStore(honchoDriver(settings), settings, options);
}

const backend: BackendDescriptor = defineBackend({
  name: "honcho",
  priority: 70,
  schemes: ["honcho+http", "honcho+https"],
  options: SERVICE_OPTIONS,
  open: (url, options) => honchoStore({ ...options, url }),
});

export default backend;
