import type { Embedder } from "@casemem/core";
import type { Corpus } from "./corpus.js";
import type { DataSet } from "./dataset.js";
import type { BackendName } from "./rigs.js";

export interface Settings {
  dataSets: DataSet[];
  corpus: Corpus;
  backends: BackendName[];
  sizes: number[];
  /** How many ask the replicas. */
  users: number;
  /** The default local model, if it is to be measured. */
  model: Embedder | undefined;
  /** Where to draw the chart. */
  chart: string | undefined;
  /** Another built checkout of casemem, to compare with. */
  baseline: string | undefined;
  /** Files with a chat, and questions about it. */
  chats: string[];
  /** The scopes to save between the threads of each chat, one run for each. */
  between: string[];
  /** Files with the strings that the answers to a data set's questions need. */
  values: string[];
}

/** The chosen backends that have a speed target. The JSON file is for small stores and has none. */
export function tunedBackends({ backends }: Settings): BackendName[] {
  return backends.filter((name) => name !== "json");
}

export function databases(settings: Settings): BackendName[] {
  return tunedBackends(settings).filter((name) => name !== "inmem");
}

export function questionAt({ corpus: { questions } }: Settings, round: number): string {
  return questions[round % questions.length] as string;
}
