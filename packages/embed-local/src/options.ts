import { MemoryError } from "@casemem/core";
import { z } from "zod";

export interface DownloadProgress {
  model: string;
  loadedBytes: number;
  totalBytes: number;
}

/** Where a model comes from. */
export interface ModelOptions {
  /** A model on the Hugging Face hub, as `owner/name`, with an ONNX graph and a `tokenizer.json`. */
  model?: string;
  /** A branch, tag or commit of `model`. */
  revision?: string;
  /** Instead of `model`, a folder that holds its files. The network is then never used. */
  folder?: string;
  /** The graph's path within the model. Defaults to `onnx/model_quantized.onnx`, or else `onnx/model.onnx`. */
  file?: string;
  /** Defaults to `CASEMEM_MODEL_CACHE`, or else `casemem/models` in the user's cache folder. */
  cacheDir?: string;
  /** Called as a download advances. A model in the cache is not downloaded. */
  onProgress?: (progress: DownloadProgress) => void;
}

export interface LocalEmbedderOptions extends ModelOptions {
  /** Defaults to what the model's files or its family call for. It must be given if neither says. */
  pooling?: "mean" | "cls";
  /** Such as `"query: "`, or `{}` for none. As with `pooling`, the model's files or its family may say. */
  prefixes?: { query?: string; document?: string };
  /** The cosine similarity at which this model finds two texts related. Defaults to one that is measured as the model loads. */
  minSimilarity?: number;
}

const embedderOptions = z
  .strictObject({
    model: z.string().regex(/^\w[\w.-]*\/\w[\w.-]*$/, "expected owner/name; a path goes in folder"),
    revision: z.string().min(1),
    folder: z.string().min(1),
    file: z.string().regex(/^(\w[\w.-]*\/)*\w[\w.-]*$/, "expected a path within the model"),
    cacheDir: z.string().min(1),
    onProgress: z.function(),
    pooling: z.enum(["mean", "cls"]),
    prefixes: z.strictObject({ query: z.string(), document: z.string() }).partial(),
    minSimilarity: z.number().min(-1).max(1),
  } satisfies Record<keyof LocalEmbedderOptions, z.ZodType>)
  .partial()
  .refine(({ folder, model, revision }) => !(folder && (model ?? revision)), {
    path: ["folder"],
    error: "it goes without model and revision",
  });

export function checkEmbedderOptions(options: LocalEmbedderOptions): void {
  const [issue] = embedderOptions.safeParse(options).error?.issues ?? [];
  if (!issue) return;
  const what = issue.path.length > 0 ? `option ${issue.path.join(".")}` : "argument";
  throw new MemoryError("BAD_CONFIG", `The ${what} of localEmbedder is wrong: ${issue.message}.`);
}
