import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import type { InferenceSession } from "onnxruntime-node";
import { type ModelFiles, readSettings } from "../model-files.js";

export interface Model {
  encode(text: string, options?: { text_pair?: string; add_special_tokens?: boolean }): { ids: number[] };
  /**
   * Runs one sequence. Sequences are never batched: an int8 graph scales its numbers by the whole batch, so a text's
   * result would depend on its companions.
   */
  run(ids: number[], typeIds?: number[]): Promise<InferenceSession.ReturnType>;
}

export async function loadModel({ folder, graph }: ModelFiles): Promise<Model> {
  // Imported here, so that a platform without a build of it gets an error that says so.
  const { InferenceSession, Tensor } = await import("onnxruntime-node");
  const tokenizer = new Tokenizer(
    await readSettings(folder, "tokenizer.json"),
    await readSettings(folder, "tokenizer_config.json"),
  );
  const session = await InferenceSession.create(join(folder, graph), {
    // Half of the cores stay with the application, and one short sequence gains little from more than four.
    intraOpNumThreads: Math.min(4, Math.ceil(availableParallelism() / 2)),
    logSeverityLevel: 4,
  });
  return {
    encode: (text, options) => tokenizer.encode(text, options),
    run(ids, typeIds = ids.map(() => 0)) {
      const inputs = { input_ids: ids, attention_mask: ids.map(() => 1), token_type_ids: typeIds };
      const feeds = Object.entries(inputs)
        .filter(([name]) => session.inputNames.includes(name))
        .map(([name, values]) => [
          name,
          new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]),
        ]);
      return session.run(Object.fromEntries(feeds));
    },
  };
}
