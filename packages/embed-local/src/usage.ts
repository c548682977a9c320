import { MemoryError } from "@casemem/core";
import { readSettings } from "./model-files.js";
import type { LocalEmbedderOptions } from "./options.js";

type Needs = Pick<LocalEmbedderOptions, "pooling" | "prefixes">;

/** How a model is to be used. All but the name affects its vectors. */
interface Usage {
  name: string;
  pooling: "mean" | "cls";
  maxTokens: number;
  /** The prefixes. */
  query: string;
  document: string;
}

/** The cost of a window grows with the square of its length, and few sentence models were trained on longer ones. */
const MAX_TOKENS = 256;

/** What these families' model cards ask for. Their ONNX exports mostly lack the files that would say so. */
const FAMILIES: [RegExp, Needs][] = [
  [/\be5-(small|base|large)(-v2)?$/, { prefixes: { query: "query: ", document: "passage: " } }],
  [/^bge-/, { pooling: "cls" }],
  [/^nomic-embed-text/, { prefixes: { query: "search_query: ", document: "search_document: " } }],
];

async function declaredPooling(folder: string): Promise<Needs["pooling"]> {
  const modes = Object.entries(await readSettings(folder, "1_Pooling/config.json"))
    .filter(([name, on]) => name.startsWith("pooling_mode_") && on === true)
    .map(([name]) => name)
    .join(" and ");
  if (modes === "") return undefined;
  if (modes === "pooling_mode_mean_tokens") return "mean";
  if (modes === "pooling_mode_cls_token") return "cls";
  throw new MemoryError(
    "BAD_CONFIG",
    `The model in ${folder} needs ${modes}. Choose one with mean or CLS pooling.`,
  );
}

async function declaredPrefixes(folder: string): Promise<Needs["prefixes"]> {
  const file = "config_sentence_transformers.json";
  const { prompts } = await readSettings<{ prompts: Record<string, string> }>(folder, file);
  const [query, document] = [prompts?.query, prompts?.document ?? prompts?.passage];
  return query || document ? { query, document } : undefined;
}

/** The options come first, then the model's own files, then its family. */
export async function usageOf(folder: string, options: Needs): Promise<Usage> {
  const config = await readSettings<{ _name_or_path: string }>(folder, "config.json");
  const trained = await readSettings<{ max_seq_length: number }>(folder, "sentence_bert_config.json");
  const allowed = await readSettings<{ model_max_length: number }>(folder, "tokenizer_config.json");
  const name = /([\w.-]{1,80})\/?$/.exec(config._name_or_path ?? "")?.[1] ?? "local";
  const [, family] = FAMILIES.find(([pattern]) => pattern.test(name)) ?? [];
  const { query = "", document = "" } =
    options.prefixes ?? (await declaredPrefixes(folder)) ?? family?.prefixes ?? {};
  return {
    name,
    pooling: options.pooling ?? (await declaredPooling(folder)) ?? family?.pooling ?? "mean",
    maxTokens: Math.min(MAX_TOKENS, trained.max_seq_length ?? Infinity, allowed.model_max_length ?? Infinity),
    query,
    document,
  };
}
