export { localEmbedder } from "./local-embedder.js";
export type { DownloadProgress, LocalEmbedderOptions } from "./options.js";
