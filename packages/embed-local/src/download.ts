import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { isMemoryError, MemoryError } from "@casemem/core";
import { HUB_URL, HubApiError, listFiles } from "@huggingface/hub";
import pRetry from "p-retry";
import { EnvHttpProxyAgent, fetch as fetchThrough } from "undici";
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

/** Tries a step up to four times, over three and a half seconds. The hub's refusal and a failing disk are final. */
function retried<T>(step: () => Promise<T>): Promise<T> {
  const attempt = () =>
    step().catch((cause) => {
      // p-retry takes most TypeErrors for bugs, and fetch reports a broken connection as one.
      throw cause instanceof TypeError ? new Error(cause.message, { cause: cause.cause }) : cause;
    });
  const mayPass = (error: Error) =>
    error instanceof HubApiError
      ? error.statusCode >= 500 || error.statusCode === 429
      : !("syscall" in error);
  return pRetry(attempt, { retries: 3, minTimeout: 500, shouldRetry: ({ error }) => mayPass(error) });
}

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

// The hub's client only lists the files. Its downloads hide why they failed, and its cache prints to stdout, where MCP speaks.
async function fetchFiles(
  { model, revision, folder, graphs, onProgress }: Download,
  dispatcher: EnvHttpProxyAgent,
): Promise<string> {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const source = {
    repo: model,
    revision,
    hubUrl: HF_ENDPOINT?.replace(/\/$/, "") || HUB_URL,
    accessToken: HF_TOKEN || undefined,
    fetch: ((url: string, init?: object) =>
      fetchThrough(url, { ...init, dispatcher })) as unknown as typeof fetch,
  };
  const sizes = new Map<string, number>();
  await retried(async () => {
    for await (const { path, size } of listFiles({ ...source, recursive: true })) sizes.set(path, size);
  });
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
  let savedBytes = 0;

  async function* chunksOf(path: string): AsyncGenerator<Uint8Array> {
    const size = sizes.get(path) ?? 0;
    let loadedBytes = savedBytes;
    const url = `${source.hubUrl}/${model}/resolve/${encodeURIComponent(revision)}/${path}`;
    const response = await source.fetch(url, {
      headers: HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {},
    });
    if (!response.ok)
      throw new HubApiError(url, response.status, undefined, `the hub answered ${response.status}`);
    for await (const chunk of response.body ?? []) {
      yield chunk;
      loadedBytes += chunk.length;
      onProgress?.({ model, loadedBytes, totalBytes });
    }
    if (loadedBytes !== savedBytes + size) throw new Error(`${path} arrived with the wrong length`);
  }

  for (const file of files) {
    await retried(() => save(join(folder, file), chunksOf(file)));
    savedBytes += sizes.get(file) ?? 0;
  }
  return graph;
}

/** Node's own fetch ignores `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. */
function proxyAgent(): EnvHttpProxyAgent {
  try {
    return new EnvHttpProxyAgent();
  } catch {
    // The cause is left out, since it quotes the address with its password.
    throw new MemoryError(
      "BAD_CONFIG",
      "HTTPS_PROXY or HTTP_PROXY is no address. Write it as http://proxy.example:3128.",
    );
  }
}

/** Fetch says only that it failed. What the network or the proxy said is in the innermost cause. */
function reasonFor(error: unknown): string {
  const { cause, message, code } = error as NodeJS.ErrnoException;
  return cause instanceof Error ? reasonFor(cause) : message || code || String(error);
}

/** Fetches a model from the hub into a folder. Resolves to its graph's path there. */
export async function download(request: Download): Promise<string> {
  const dispatcher = proxyAgent();
  try {
    return await fetchFiles(request, dispatcher);
  } catch (error) {
    if (isMemoryError(error)) throw error;
    const { model, folder } = request;
    if (error instanceof HubApiError && [401, 403, 404].includes(error.statusCode)) {
      throw new MemoryError(
        "BAD_CONFIG",
        `The hub answered ${error.statusCode} for the model ${model}. Check its name and revision; a private model needs HF_TOKEN.`,
      );
    }
    throw new MemoryError(
      "UNAVAILABLE",
      `The model ${model} could not be downloaded to ${folder} (${reasonFor(error)}). Check the network and HTTPS_PROXY, or name a folder that holds it.`,
      { cause: error },
    );
  } finally {
    await dispatcher.destroy();
  }
}
