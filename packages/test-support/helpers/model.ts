import { readdirSync } from "node:fs";
import { join } from "node:path";
import { localEmbedder } from "@casemem/embed-local";

export const MODEL_CACHE = join(import.meta.dirname, "../../../node_modules/.cache/casemem-models");

/** Fetches the default model. Where the hub cannot give it, that is a note, or under `CI=true` a failure. */
export async function hasModel() {
  try {
    await localEmbedder({ cacheDir: MODEL_CACHE });
    return true;
  } catch (error) {
    if (process.env.CI === "true" || !/could not be downloaded|The hub answered/.test(error.message))
      throw error;
    process.stderr.write(`Skipping tests. ${error.message}\n`);
    return false;
  }
}

/** The folder that holds the default model, once it has been fetched. */
export function modelFolder() {
  const folder = join(MODEL_CACHE, "Xenova/all-MiniLM-L6-v2");
  return join(folder, readdirSync(folder)[0]);
}
