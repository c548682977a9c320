import { type BackendDescriptor, defineBackend, MemoryError, type MemoryStore } from "@casemem/core";
import { SERVICE_OPTIONS } from "@casemem/core/internal";
import { openServiceStore, type ServiceOptions, serviceSettings } from "@casemem/core/service";

export interface GraphitiStoreOptions extends ServiceOptions {
  /**
   * Every domain in use; in a URL, `?domains=chat,billing`. Graphiti cannot list them, so `eraseEntity`
   * is offered only with this list, and a write to any other domain is then refused.
   */
  domains?: readonly string[];
}

function isDomainList(value: unknown): boolean {
  return (
    Array.isArray(value) &&
    value.length > 0 &&
    value.every((domain) => typeof domain === "string" && domain.trim() !== "")
  );
}

/** Opens a store on a self-hosted Graphiti server. */
export async function graphitiStore(options: GraphitiStoreOptions): Promise<MemoryStore> {
  const settings = serviceSettings("graphiti", options, ["domains"]);
  const listed = settings.parameters.get("domains")?.split(",");
  const domains = options.domains ?? listed;
  // Ids are exact, so "chat, billing" would leave billing out of every entity erasure.
  if (
    (domains !== undefined && !isDomainList(domains)) ||
    listed?.some((domain) => domain !== domain.trim())
  ) {
    throw new MemoryError(
      "BAD_CONFIG",
      "domains must name one or more domains; in a URL, with commas and no spaces.",
    );
  }
  // Loaded when used, since the command imports every backend and zod is slow to load.
  const { graphitiDriver } = await import("./driver.js");
  return openServiceStore(graphitiDriver(settings, domains && [...new Set(domains)]), settings, options);
}

const backend: BackendDescriptor = defineBackend({
  name: "graphiti",
  priority: 90,
  schemes: ["graphiti+http", "graphiti+https"],
  options: [...SERVICE_OPTIONS, "domains"],
  open: (url, options) => graphitiStore({ ...options, url }),
});

export default backend;
