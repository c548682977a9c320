export type { ServiceDriver, ServiceEntry, ServiceScope, ServiceSearch, ServiceWrite } from "./driver.js";
export { decodeEnvelope, type Envelope, encodeEnvelope, serviceId } from "./envelope.js";
export { cutShort, deleteUntilEmpty, mapConcurrently, readAllPages, waitUntil } from "./flow.js";
export { type ServiceCall, ServiceClient } from "./http.js";
export { type ServiceOptions, type ServiceSettings, serviceSettings } from "./settings.js";
export {
  aNumber,
  anything,
  arrayOf,
  aString,
  exactly,
  maybe,
  objectOf,
  type Shape,
  type ShapeOf,
} from "./shape.js";
export { openServiceStore } from "./store.js";
