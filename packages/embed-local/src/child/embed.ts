import type { ModelFiles } from "../model-files.js";
import { windowsOf } from "../windows.js";
import { loadModel, type Model } from "./model.js";
import { serve } from "./serve.js";

export interface EmbedSetup extends ModelFiles {
  pooling: "mean" | "cls";
  hasFurtherLayers: boolean;
  maxTokens: number;
}

export interface EmbedInput {
  prefix: string;
  text: string;
}

/** The sum of the vectors, scaled to length one. */
function direction(vectors: Float32Array[]): Float32Array {
  const sum = new Float32Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) {
    for (let i = 0; i < sum.length; i++) sum[i] = (sum[i] as number) + (vector[i] as number);
  }
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}

async function embedWindow(
  model: Model,
  ids: number[],
  { pooling, hasFurtherLayers }: EmbedSetup,
): Promise<Float32Array> {
  const outputs = await model.run(ids);
  // A graph that pools for itself may also have layers after the pooling.
  if (outputs.sentence_embedding) return direction([outputs.sentence_embedding.data as Float32Array]);
  if (hasFurtherLayers)
    throw new Error("its graph lacks the layers that modules.json puts after the pooling.");
  const states = outputs.last_hidden_state ?? outputs.token_embeddings;
  if (states?.type !== "float32")
    throw new Error("it is no sentence model, as it gives no vector for each token.");
  const width = states.data.length / ids.length;
  const rows = ids.map((_, i) => (states.data as Float32Array).subarray(i * width, (i + 1) * width));
  return direction(pooling === "cls" ? rows.slice(0, 1) : rows);
}

await serve(async (setup: EmbedSetup) => {
  const model = await loadModel(setup);
  const tokensOf = (text: string) => model.encode(text, { add_special_tokens: false }).ids;
  // The marks that the model expects around a sequence, such as [CLS] and [SEP], go around each window.
  const [marked, bare] = [model.encode("a").ids, tokensOf("a")];
  const at = marked.indexOf(bare[0] as number);
  const [opening, closing] = [marked.slice(0, at), marked.slice(at + bare.length)];

  return async ({ prefix, text }: EmbedInput) => {
    const head = [...opening, ...tokensOf(prefix.trimEnd())];
    const room = setup.maxTokens - head.length - closing.length;
    if (room < 1) throw new Error("the prefix leaves no room for a text.");
    const vectors: Float32Array[] = [];
    for (const window of windowsOf(tokensOf(prefix.endsWith(" ") ? ` ${text}` : text), room)) {
      vectors.push(await embedWindow(model, [...head, ...window, ...closing], setup));
    }
    return direction(vectors);
  };
});
