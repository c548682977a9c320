import { type BackendDescriptor, defineBackend, type MemoryStore } from "@casemem/core";
import { SERVICE_OPTIONS } from "@casemem/core/internal";
import { openServiceStore, type ServiceOptions, serviceSettings } from "@casemem/core/service";

export type HindsightStoreOptions = ServiceOptions;

/** Opens a store on a self-hosted Hindsight server. */
export async function hindsightStore(options: HindsightStoreOptions): Promise<MemoryStore> {
  const settings = serviceSettings("hindsight", options);
  // Loaded when used, since the command imports every backend and zod is slow to load.
  const { hindsightDriver } = await import("./driver.js");
  return openServiceStore(hindsightDriver(settings), settings, options);
}

const backend: BackendDescriptor = defineBackend({
  name: "hindsight",
  priority: 80,
  schemes: ["hindsight+http", "hindsight+https"],
  options: SERVICE_OPTIONS,
  open: (url, options) => hindsightStore({ ...options, url }),
});

export default backend;
