import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { isMemoryError, MemoryError } from "@casemem/core";
import { downloadFile, HUB_URL, HubApiError, listFiles } from "@huggingface/hub";
import type { ModelOptions } from "./options.js";

interface Download extends Pick<ModelOptions, "onProgress"> {
  model: string;
  revision: string;
  folder: string;
  /** The first of these that the model has is fetched. */
  graphs: string[];
}

const SETTINGS = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "modules.json",
  "1_Pooling/config.json",
  "sentence_bert_config.json",
  "config_sentence_transformers.json",
];

/** The file appears whole or not at all, however many processes fetch it. */
async function save(path: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
  const partial = `${path}.${randomUUID()}.part`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await pipeline(chunks, createWriteStream(partial, { flush: true }));
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

// The hub client's own cache is not used: it reports no progress, and it prints to stdout, where MCP speaks.
async function fetchFiles({ model, revision, folder, graphs, onProgress }: Download): Promise<string> {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const source = {
    repo: model,
    revision,
    hubUrl: HF_ENDPOINT?.replace(/\/$/, "") || HUB_URL,
    accessToken: HF_TOKEN || undefined,
  };
  const sizes = new Map<string, number>();
  for await (const { path, size } of listFiles({ ...source, recursive: true })) sizes.set(path, size);
  const graph = graphs.find((file) => sizes.has(file));
  if (!graph || !sizes.has("tokenizer.json")) {
    throw new MemoryError(
      "BAD_CONFIG",
      `The model ${model} cannot be used: it needs tokenizer.json and ${graphs.join(" or ")}. Name an ONNX export of it.`,
    );
  }
  // The graph comes last, so that a folder which has it is complete.
  const files = [...SETTINGS, `${graph}_data`, graph].filter((file) => sizes.has(file));
  const totalBytes = files.reduce((sum, file) => sum + (sizes.get(file) ?? 0), 0);
  let loadedBytes = 0;

  async function* chunksOf(path: string): AsyncGenerator<Uint8Array> {
    const size = sizes.get(path) ?? 0;
    const end = loadedBytes + size;
    // Given these, the client skips a probe for an ETag, which some mirrors do not send.
    const url = `${source.hubUrl}/${model}/resolve/${encodeURIComponent(revision)}/${path}`;
    const blob = await downloadFile({ ...source, path, downloadInfo: { url, size, etag: "" } });
    for await (const chunk of blob?.stream() ?? []) {
      yield chunk;
      loadedBytes += chunk.length;
      onProgress?.({ model, loadedBytes, totalBytes });
    }
    if (loadedBytes !== end) throw new Error(`${path} arrived with the wrong length`);
  }

  for (const file of files) await save(join(folder, file), chunksOf(file));
  return graph;
}

/** Fetches a model from the hub into a folder. Resolves to its graph's path there. */
export async function download(request: Download): Promise<string> {
  try {
    return await fetchFiles(request);
  } catch (error) {
    if (isMemoryError(error)) throw error;
    const { model, folder } = request;
    if (error instanceof HubApiError && [401, 403, 404].includes(error.statusCode)) {
      throw new MemoryError(
        "BAD_CONFIG",
        `The hub answered ${error.statusCode} for the model ${model}. Check its name and revision; a private model needs HF_TOKEN.`,
      );
    }
    const { message = String(error), cause } = error as Error & { cause?: { code?: string } };
    throw new MemoryError(
      "UNAVAILABLE",
      `The model ${model} could not be downloaded to ${folder} (${cause?.code ?? message}). Try again, or name a folder that holds it.`,
      { cause: error },
    );
  }
}
