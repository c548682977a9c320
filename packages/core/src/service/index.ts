export type { ServiceDriver, ServiceEntry, ServiceScope, ServiceSearch, ServiceWrite } from "./driver.js";
export { decodeEnvelope, type Envelope, encodeEnvelope, serviceId } from "./envelope.js";
export { type ServiceCall, ServiceClient } from "./http.js";
export { type ServiceOptions, type ServiceSettings, serviceSettings } from "./settings.js";
export { openServiceStore } from "./store.js";
