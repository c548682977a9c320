import { sep } from "node:path";
import { MemoryError } from "@casemem/core";
import { readSettings } from "./model-files.js";
import type { LocalEmbedderOptions } from "./options.js";

type Needs = Pick<LocalEmbedderOptions, "pooling" | "prefixes" | "minSimilarity">;

/** How a model is to be used. */
interface Usage {
  /** Begins the embedder's id. It comes from the files alone, so that the id is the same wherever they are kept. */
  label: string;
  pooling: "mean" | "cls";
  /** Whether the model has layers after its pooling, which only a graph that pools for itself holds. */
  hasFurtherLayers: boolean;
  maxTokens: number;
  /** The prefixes. */
  query: string;
  document: string;
  minSimilarity: number | undefined;
}

/** The cost of a window grows with the square of its length, and few sentence models were trained on longer ones. */
const MAX_TOKENS = 256;

const SEARCH_INSTRUCTION = "Represent this sentence for searching relevant passages: ";

/** What these families' model cards ask for, where their files or those of their ONNX exports do not say so. */
const FAMILIES: [RegExp, Needs][] = [
  [/\ball-MiniLM-L6-v2\b/i, { pooling: "mean", prefixes: {}, minSimilarity: 0.25 }],
  [
    /\b(all|paraphrase(-multilingual)?)-(MiniLM|mpnet)-|\bmulti-qa-.*-cos-/i,
    { pooling: "mean", prefixes: {} },
  ],
  [
    /\be5-(small|base|large)\b(?!-instruct)/i,
    { pooling: "mean", prefixes: { query: "query: ", document: "passage: " } },
  ],
  [/\bbge-(small|base|large)-en\b/i, { pooling: "cls", prefixes: { query: SEARCH_INSTRUCTION } }],
  [/\bbge-m3\b/i, { pooling: "cls", prefixes: {} }],
  [
    /\bnomic-embed-text\b/i,
    { pooling: "mean", prefixes: { query: "search_query: ", document: "search_document: " } },
  ],
];

/** sentence-transformers writes a flag for each mode, or in its later versions their names. */
async function declaredModes(folder: string): Promise<string[]> {
  const settings = await readSettings<Record<string, unknown>>(folder, "1_Pooling/config.json");
  const flagged = Object.keys(settings)
    .filter((name) => name.startsWith("pooling_mode_") && settings[name] === true)
    .map((name) => name.replace(/^pooling_mode_|_tokens?$/g, ""));
  const modes = [settings.pooling_mode ?? flagged].flat().map(String);
  return settings.include_prompt === false ? modes.map((mode) => `${mode} without the prefix`) : modes;
}

function poolingOf(modes: string[], folder: string): Needs["pooling"] {
  if (modes.length === 0) return undefined;
  const mode = modes.join(" and ");
  if (mode === "mean" || mode === "cls") return mode;
  throw new MemoryError(
    "BAD_CONFIG",
    `The model in ${folder} pools by ${mode}. Choose one with mean or CLS pooling.`,
  );
}

/** A model that has the file and no prompts in it was made to go without, unless its family says otherwise. */
async function prefixesOf(folder: string, family: Needs | undefined): Promise<Needs["prefixes"]> {
  const file = "config_sentence_transformers.json";
  const settings = await readSettings<{ prompts: Record<string, string> }>(folder, file);
  const { prompts } = settings;
  const [query, document] = [prompts?.query, prompts?.document || prompts?.passage];
  if (query || document) return { query, document };
  return family?.prefixes ?? (Object.keys(settings).length > 0 ? {} : undefined);
}

function familyOf(names: string[]): Needs | undefined {
  return names.flatMap((name) => FAMILIES.filter(([pattern]) => pattern.test(name)))[0]?.[1];
}

/** The options come first, then the model's own files, then its family. What none of them says is never guessed. */
export async function usageOf(folder: string, options: LocalEmbedderOptions): Promise<Usage> {
  const { _name_or_path: origin = "" } = await readSettings<{ _name_or_path: string }>(folder, "config.json");
  const trained = await readSettings<{ max_seq_length: number }>(folder, "sentence_bert_config.json");
  const allowed = await readSettings<{ model_max_length: number }>(folder, "tokenizer_config.json");
  const modules = await readSettings<Record<number, { type?: string }>>(folder, "modules.json");
  const modes = await declaredModes(folder);
  const family = familyOf([
    // In a cache, a model's name is up to two folders above its files.
    ...(options.model ? [options.model] : folder.split(sep).slice(-3).reverse()),
    // A bare ONNX export names its source here. A maker's own files name anything, often the model that they began with.
    ...(modes.length === 0 ? [origin] : []),
  ]);
  const pooling = options.pooling ?? poolingOf(modes, folder) ?? family?.pooling;
  const prefixes = options.prefixes ?? (await prefixesOf(folder, family));
  if (!pooling || !prefixes) {
    const missing = [!pooling && "pooling", !prefixes && "prefixes"].filter(Boolean).join(" and ");
    throw new MemoryError(
      "BAD_CONFIG",
      `Neither the files nor the name of the model in ${folder} say how to use it. Set ${missing} as its model card says. For no prefixes, give an empty one for queries.`,
    );
  }
  return {
    label: /([\w.-]{1,80})\/?$/.exec(origin)?.[1] ?? "local",
    pooling,
    hasFurtherLayers: Object.values(modules).some(
      (module) => !/\.(Transformer|Pooling|Normalize)$/.test(module?.type ?? ""),
    ),
    maxTokens: Math.min(MAX_TOKENS, trained.max_seq_length ?? Infinity, allowed.model_max_length ?? Infinity),
    query: prefixes.query ?? "",
    document: prefixes.document ?? "",
    minSimilarity: options.minSimilarity ?? family?.minSimilarity,
  };
}
