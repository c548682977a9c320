import { type BackendDescriptor, defineBackend } from "@casemem/core";
import { pathInUrl } from "@casemem/core/internal";
import { jsonStore } from "./store.js";

export { type JsonStoreOptions, jsonStore } from "./store.js";

const URL_FORM =
  "A JSON store's URL is a path with no host or parameters: write json:relative/file.json or json:/absolute/file.json.";

const backend: BackendDescriptor = defineBackend({
  name: "json",
  priority: 20,
  schemes: ["json"],
  defaultUrl: "json:casemem.json",
  options: [],
  open: async (url, options) => jsonStore({ ...options, path: pathInUrl(url, URL_FORM) }),
});

export default backend;
