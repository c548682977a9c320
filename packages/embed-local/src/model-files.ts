import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { MemoryError } from "@casemem/core";
import type { ModelOptions } from "./options.js";

export interface HubModel {
  model: string;
  revision: string;
}

export interface ModelFiles {
  folder: string;
  /** The path of the ONNX graph within the folder. */
  graph: string;
}

const GRAPHS = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"];

function defaultCacheDir(): string {
  const { CASEMEM_MODEL_CACHE, XDG_CACHE_HOME } = process.env;
  return CASEMEM_MODEL_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "casemem", "models");
}

/** Finds the model in its folder or in the cache, and only otherwise asks the hub. */
export async function locateModel(options: ModelOptions, standard: HubModel): Promise<ModelFiles> {
  const { model = standard.model, cacheDir = defaultCacheDir(), onProgress } = options;
  const revision = options.revision ?? (model === standard.model ? standard.revision : "main");
  // A graph that was asked for by name is kept apart, or it could later be taken for the default.
  const variant = encodeURIComponent(options.file ? `${revision}+${options.file}` : revision);
  const folder = resolve(options.folder ?? join(cacheDir, model, `at-${variant}`));
  const graphs = options.file ? [options.file] : GRAPHS;
  const graph = graphs.find((file) => existsSync(join(folder, file)));
  if (graph && existsSync(join(folder, "tokenizer.json"))) return { folder, graph };
  if (options.folder) {
    throw new MemoryError(
      "BAD_CONFIG",
      `The folder ${folder} holds no model. It needs tokenizer.json and ${graphs.join(" or ")}.`,
    );
  }
  const { download } = await import("./download.js");
  return { folder, graph: await download({ model, revision, folder, graphs, onProgress }) };
}

/** One of the model's JSON files, or an empty object if it has no such file. */
export async function readSettings<T extends object>(folder: string, file: string): Promise<Partial<T>> {
  const path = join(folder, file);
  if (!existsSync(path)) return {};
  try {
    return { ...JSON.parse(await readFile(path, "utf8")) };
  } catch (cause) {
    throw new MemoryError("BAD_CONFIG", `${path} cannot be read as JSON. Fetch the model again.`, { cause });
  }
}

/** Goes by the files' content, so that a model is the same wherever it is kept. */
export async function fingerprint({ folder, graph }: ModelFiles): Promise<string> {
  const hash = createHash("sha256");
  for (const file of [graph, `${graph}_data`, "tokenizer.json"]) {
    const path = join(folder, file);
    if (existsSync(path)) for await (const chunk of createReadStream(path)) hash.update(chunk);
  }
  return hash.digest("hex");
}
