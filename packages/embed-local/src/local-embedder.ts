import { createHash } from "node:crypto";
import { type Embedder, MemoryError } from "@casemem/core";
import type { EmbedInput, EmbedSetup } from "./child/embed.js";
import { fingerprint, type HubModel, locateModel, readSettings } from "./model-files.js";
import { ModelProcess } from "./model-process.js";
import { checkEmbedderOptions, type LocalEmbedderOptions } from "./options.js";
import { excerptsOf } from "./windows.js";

/** Pinned, so that a change on the hub cannot change the vectors. */
const DEFAULT_MODEL: HubModel = {
  model: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
};

/** By the model's own name, for those that have been measured. */
const MIN_SIMILARITY = new Map([["all-MiniLM-L6-v2", 0.3]]);

/** The cost of a window grows with the square of its length, and few sentence models were trained on longer ones. */
const MAX_TOKENS = 256;
/** So many of the longest texts still fit well within a store's default timeout. */
const BATCH_SIZE = 8;
/** Part of every id. Raise it with any change to how texts are cut up or pooled. */
const METHOD = 1;

/** Embedders of one model share its process. */
const processes = new Map<string, ModelProcess<EmbedInput, Float32Array>>();

async function poolingOf(folder: string): Promise<EmbedSetup["pooling"]> {
  const modes = Object.entries(await readSettings(folder, "1_Pooling/config.json"))
    .filter(([name, on]) => name.startsWith("pooling_mode_") && on === true)
    .map(([name]) => name)
    .join(" and ");
  if (modes === "" || modes === "pooling_mode_mean_tokens") return "mean";
  if (modes === "pooling_mode_cls_token") return "cls";
  throw new MemoryError(
    "BAD_CONFIG",
    `The model in ${folder} needs ${modes}. Choose one with mean or CLS pooling.`,
  );
}

async function prefixesOf(folder: string): Promise<{ query?: string; document?: string }> {
  const { prompts } = await readSettings<{ prompts: Record<string, string> }>(
    folder,
    "config_sentence_transformers.json",
  );
  return { query: prompts?.query, document: prompts?.document ?? prompts?.passage };
}

async function maxTokensOf(folder: string): Promise<number> {
  const trained = await readSettings<{ max_seq_length: number }>(folder, "sentence_bert_config.json");
  const allowed = await readSettings<{ model_max_length: number }>(folder, "tokenizer_config.json");
  return Math.min(MAX_TOKENS, trained.max_seq_length ?? Infinity, allowed.model_max_length ?? Infinity);
}

async function nameOf(folder: string): Promise<string> {
  const { _name_or_path: path = "" } = await readSettings<{ _name_or_path: string }>(folder, "config.json");
  return /([\w.-]{1,80})\/?$/.exec(path)?.[1] ?? "local";
}

/**
 * An embedder that runs a sentence model on this machine: all-MiniLM-L6-v2, unless another is named. The model is
 * downloaded once, and has run by the time this resolves. There is nothing to close.
 */
export async function localEmbedder(options: LocalEmbedderOptions = {}): Promise<Embedder> {
  checkEmbedderOptions(options);
  const files = await locateModel(options, DEFAULT_MODEL);
  const { folder } = files;
  const pooling = options.pooling ?? (await poolingOf(folder));
  const { query = "", document = "" } = options.prefixes ?? (await prefixesOf(folder));
  const maxTokens = await maxTokensOf(folder);
  const name = await nameOf(folder);
  const content = await fingerprint(files);
  const recipe = JSON.stringify([METHOD, content, pooling, maxTokens, query, document]);

  const setup: EmbedSetup = { ...files, pooling, maxTokens };
  const key = JSON.stringify([setup, content]);
  const model = processes.get(key) ?? new ModelProcess("embed.js", setup);
  processes.set(key, model);
  await model.run([{ prefix: query, text: "" }], { urgent: true });

  return {
    id: `${name}@${createHash("sha256").update(recipe).digest("hex").slice(0, 12)}`,
    minSimilarity: options.minSimilarity ?? MIN_SIMILARITY.get(name),
    batchSize: BATCH_SIZE,
    embed(texts, { purpose, signal }) {
      const prefix = purpose === "query" ? query : document;
      const inputs = texts.map((text) => ({ prefix, text: excerptsOf(text) }));
      return model.run(inputs, { urgent: purpose === "query", signal });
    },
  };
}
