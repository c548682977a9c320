import { createHash } from "node:crypto";
import type { Embedder } from "@casemem/core";
import type { EmbedInput, EmbedSetup } from "./child/embed.js";
import { fingerprint, type HubModel, locateModel } from "./model-files.js";
import { ModelProcess } from "./model-process.js";
import { checkEmbedderOptions, type LocalEmbedderOptions } from "./options.js";
import { measureThreshold } from "./threshold.js";
import { usageOf } from "./usage.js";
import { excerptsOf } from "./windows.js";

/** Pinned, so that a change on the hub cannot change the vectors. */
const DEFAULT_MODEL: HubModel = {
  model: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
};

/** So many of the longest texts still fit well within a store's default timeout. */
const BATCH_SIZE = 8;
/** Part of every id. Raise it with any change to how texts are cut up or pooled. */
const METHOD = 1;

/** Embedders of one model share its process. */
const processes = new Map<string, ModelProcess<EmbedInput, Float32Array>>();

/**
 * An embedder that runs a sentence model on this machine: all-MiniLM-L6-v2, unless another is named. The model is
 * downloaded once, and has run by the time this resolves. There is nothing to close.
 */
export async function localEmbedder(options: LocalEmbedderOptions = {}): Promise<Embedder> {
  checkEmbedderOptions(options);
  const files = await locateModel(options, DEFAULT_MODEL);
  const usage = await usageOf(files.folder, options);
  const { pooling, hasFurtherLayers, maxTokens, query, document } = usage;
  const content = await fingerprint(files);
  const recipe = JSON.stringify([METHOD, content, pooling, maxTokens, query, document]);

  const setup: EmbedSetup = { ...files, pooling, hasFurtherLayers, maxTokens };
  const key = JSON.stringify([setup, content]);
  const model = processes.get(key) ?? new ModelProcess("embed.js", setup);
  processes.set(key, model);
  await model.run([{ prefix: query, text: "" }], { urgent: true });

  function embed(
    texts: string[],
    purpose: "query" | "document",
    signal?: AbortSignal,
  ): Promise<Float32Array[]> {
    const prefix = purpose === "query" ? query : document;
    const inputs = texts.map((text) => ({ prefix, text: excerptsOf(text) }));
    return model.run(inputs, { urgent: purpose === "query", signal });
  }

  return {
    id: `${usage.label}@${createHash("sha256").update(recipe).digest("hex").slice(0, 12)}`,
    minSimilarity: usage.minSimilarity ?? (await measureThreshold(embed)),
    batchSize: BATCH_SIZE,
    embed: (texts, { purpose, signal }) => embed(texts, purpose, signal),
  };
}
