import { createRequire } from "node:module";
import { isAbsolute, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Embedder, MemoryError, openAiEmbedder, type StorageOptions } from "@casemem/core";
import type * as Local from "@casemem/embed-local";
import { type GlobalFlags, UsageError } from "./flags.js";
import { note, showProgress } from "./terminal.js";

const LOCAL_PACKAGE = "@casemem/embed-local";
const SHARED_SETTINGS = ["minSimilarity", "queryPrefix", "documentPrefix", "onError"];
const LOCAL_SETTINGS = ["revision", "file", "pooling", ...SHARED_SETTINGS];
const URL_SETTINGS = ["model", "dimensions", "batchSize", "maxCharacters", ...SHARED_SETTINGS];

type Settings = Record<string, string | undefined>;

/** The library checks the result, so that a blank is refused like any other text that is no number. */
const numberOf = (text: string | undefined): number | undefined =>
  text === undefined ? undefined : Number(text.trim() || Number.NaN);

function sharedOptions({ minSimilarity, queryPrefix: query, documentPrefix: document }: Settings) {
  const prefixes = (query ?? document) === undefined ? undefined : { query, document };
  return { minSimilarity: numberOf(minSimilarity), prefixes };
}

/** The package is optional and large, so the command does not carry it. */
function importLocal(): Promise<typeof Local> {
  const besideCommand = import.meta.url;
  const inCheckout = new URL("../packages/embed-local/package.json", besideCommand);
  for (const from of [besideCommand, inCheckout, join(process.cwd(), "package.json")]) {
    try {
      return import(pathToFileURL(createRequire(from).resolve(LOCAL_PACKAGE)).href);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    }
  }
  throw new MemoryError(
    "BAD_CONFIG",
    `The local embedder is not installed. Install it beside the command or in this folder, with: ONNXRUNTIME_NODE_INSTALL=skip npm install ${LOCAL_PACKAGE}. In a checkout, run: npm run setup.`,
  );
}

async function local(name: string | undefined, settings: Settings): Promise<Embedder> {
  const { localEmbedder } = await importLocal();
  let isAnnounced = false;
  return localEmbedder({
    ...(name !== undefined && (isAbsolute(name) || name.startsWith("."))
      ? { folder: name }
      : { model: name }),
    ...sharedOptions(settings),
    revision: settings.revision,
    file: settings.file,
    pooling: settings.pooling as Local.LocalEmbedderOptions["pooling"],
    onProgress({ model, loadedBytes, totalBytes }) {
      const [done, total] = [Math.round(loadedBytes / 1e6), Math.round(totalBytes / 1e6)];
      if (!isAnnounced) note(`note: Downloading the model ${model}, ${total} MB, once.`);
      isAnnounced = true;
      showProgress({ phase: "downloading MB", done, total });
    },
  });
}

function remote(baseUrl: string, settings: Settings): Embedder {
  return openAiEmbedder({
    baseUrl,
    model: settings.model as string,
    apiKey: process.env.CASEMEM_EMBEDDER_API_KEY?.trim(),
    dimensions: numberOf(settings.dimensions),
    batchSize: numberOf(settings.batchSize),
    maxCharacters: numberOf(settings.maxCharacters),
    ...sharedOptions(settings),
  });
}

/**
 * The store options for `--embedder`, else `CASEMEM_EMBEDDER`. This may load a model, so only a command that is
 * going to embed calls it. No message quotes the value, into which someone may have put a key.
 */
export async function embedderOptions(
  flags: GlobalFlags,
): Promise<Pick<StorageOptions, "embedder" | "onEmbedderError">> {
  const value = flags.embedder ?? process.env.CASEMEM_EMBEDDER?.trim();
  if (!value) return {};
  const source = flags.embedder === undefined ? "CASEMEM_EMBEDDER" : "--embedder";
  const [address = "", ...query] = value.split("?");
  const settings: Settings = Object.fromEntries(new URLSearchParams(query.join("?")));
  const asLocal = /^local(?::(?!.*:\/\/)(.+))?$/.exec(address);
  if (!asLocal && !(/^https?:\/\/[^@#]+$/.test(address) && settings.model)) {
    throw new UsageError(
      `${source} must be local, local:OWNER/MODEL, local:./FOLDER, or a URL that names its model, such as http://localhost:11434/v1?model=nomic-embed-text. A key goes in CASEMEM_EMBEDDER_API_KEY.`,
    );
  }
  const known = asLocal ? LOCAL_SETTINGS : URL_SETTINGS;
  if (Object.keys(settings).some((name) => !known.includes(name))) {
    throw new UsageError(
      `${source} has an unknown setting. It takes ${known.join(", ")}. A key goes in CASEMEM_EMBEDDER_API_KEY.`,
    );
  }
  return {
    embedder: asLocal ? await local(asLocal[1], settings) : remote(address, settings),
    onEmbedderError: settings.onError as StorageOptions["onEmbedderError"],
  };
}
