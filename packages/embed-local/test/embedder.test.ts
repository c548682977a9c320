import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { localEmbedder } from "@casemem/embed-local";
import { inMemoryStore } from "@casemem/memory-inmem";
import { childRunner, everything, principal, scope, temporaryFolder } from "@casemem/test-support/files";
import { hasModel, MODEL_CACHE, modelFolder } from "@casemem/test-support/model";
import { describe, expect, test, vi } from "vitest";

const open = (options = {}) => localEmbedder({ cacheDir: MODEL_CACHE, ...options });
const embed = (embedder, texts, purpose = "document", signal = new AbortController().signal) =>
  embedder.embed(texts, { purpose, signal });
const cosine = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const inChild = childRunner(
  join(import.meta.dirname, ".."),
  `import { localEmbedder } from "@casemem/embed-local";
   const embedder = await localEmbedder({ cacheDir: ${JSON.stringify(MODEL_CACHE)} });`,
);
const REPORT = "Revenue in the northern region rose during the third quarter, while costs stayed flat. ";
const DOG = "Our beagle Max loves long walks, chews every ball and barks at other dogs. ";
const NO_PROMPTS = { "config_sentence_transformers.json": { prompts: {} } };
/** As the makers of these two models publish them. */
const MEAN = { "1_Pooling/config.json": { pooling_mode_cls_token: false, pooling_mode_mean_tokens: true } };
const E5 = { ...MEAN, "config.json": { _name_or_path: "tmp/" } };
const MINI_LM = {
  ...MEAN,
  ...NO_PROMPTS,
  "config.json": { _name_or_path: "nreimers/MiniLM-L6-H384-uncased" },
};

/** A copy of the default model, with some files replaced. */
function copyWith(files = {}, name = "model") {
  const folder = join(temporaryFolder(), name);
  cpSync(modelFolder(), folder, { recursive: true });
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), JSON.stringify(content));
  }
  return folder;
}

test.each([
  [{ model: "../elsewhere" }, "option model"],
  [{ file: "../model.onnx" }, "option file"],
  [{ folder: "here", model: "a/b" }, "option folder"],
  [{ pooling: "max" }, "option pooling"],
  [{ cachedir: "x" }, "cachedir"],
  [{ folder: import.meta.dirname }, "holds no model"],
])("%o is refused", async (options, message) => {
  await expect(open(options)).rejects.toMatchObject({
    code: "BAD_CONFIG",
    message: expect.stringContaining(message),
  });
});

describe.runIf(await hasModel())("the default model", () => {
  test("finds a memory by its meaning, and nothing for a question about something else", async () => {
    const store = inMemoryStore({ principal, embedder: await open() });
    await store.storeAll(["our beagle, Max", "The invoice is overdue"].map((text) => ({ ...scope, text })));
    const ask = async (question) => (await store.query({ ...everything, question })).map(({ text }) => text);
    expect(await ask("What is my dog's name?")).toEqual(["our beagle, Max"]);
    expect(await ask("How high is Mont Blanc?")).toEqual([]);
  });

  test("gives a text one vector, whatever its batch or process", async () => {
    const [, inBatch] = await embed(await open(), [REPORT.repeat(5), DOG, "?!"]);
    const child = inChild(
      `say([...(await embedder.embed([${JSON.stringify(DOG)}], { purpose: "document" }))[0]]);`,
    );
    expect(await child.next()).toEqual([...inBatch]);
    // Nothing was closed, and yet the process ends.
    expect(await child.exited).toBe(0);
  });

  test.each([30, 12_000])("reads the end of a text that opens with %i other sentences", async (count) => {
    const embedder = await open();
    const [question] = await embed(embedder, ["What is my dog's name?"], "query");
    const [without, withEnd] = await embed(embedder, [
      REPORT.repeat(count),
      REPORT.repeat(count) + DOG.repeat(15),
    ]);
    expect(cosine(question, withEnd)).toBeGreaterThan(cosine(question, without) + 0.03);
  });

  test("stores the longest texts within the default timeout, and any character", async () => {
    const store = inMemoryStore({ principal, embedder: await open() });
    const texts = [REPORT.repeat(12_000), "会".repeat(349_000), "🐕".repeat(262_000), "\u200b", "[SEP]"];
    expect(await store.storeAll(texts.map((text) => ({ ...scope, text })))).toHaveLength(5);
  });

  test("answers a question ahead of waiting documents, and drops those when aborted", async () => {
    const embedder = await open();
    const controller = new AbortController();
    // Many minutes of work, so the test times out if anything waits for it.
    const documents = embed(embedder, Array(5_000).fill(REPORT.repeat(100)), "document", controller.signal);
    expect(await embed(embedder, ["dog"], "query")).toHaveLength(1);
    controller.abort(new Error("enough"));
    await expect(documents).rejects.toThrow("enough");
    expect(await embed(embedder, ["dog"])).toHaveLength(1);
  });

  test.runIf(process.platform === "linux")("starts its process again after that was killed", async () => {
    const folder = copyWith();
    const embedder = await localEmbedder({ folder });
    const children = execFileSync("ps", ["-ww", "-o", "pid=,args=", "--ppid", `${process.pid}`], {
      encoding: "utf8",
    });
    const pid = Number.parseInt(
      children.split("\n").find((line) => line.includes(folder)),
      10,
    );
    const interrupted = embed(embedder, [REPORT.repeat(100), DOG]);
    process.kill(pid, "SIGKILL");
    await expect(interrupted).rejects.toMatchObject({ code: "UNAVAILABLE" });
    expect(await embed(embedder, [DOG])).toHaveLength(1);
  });

  test("has the same id from a folder, with no network, and another for whatever changes its vectors", async () => {
    const fetch = vi.spyOn(globalThis, "fetch");
    const [standard, ...others] = await Promise.all([
      open(),
      open({ pooling: "cls" }),
      open({ prefixes: { document: "passage: " } }),
      localEmbedder({ folder: copyWith({ "sentence_bert_config.json": { max_seq_length: 8 } }) }),
    ]);
    const [vector] = await embed(standard, [DOG]);
    for (const other of others) expect(cosine(vector, (await embed(other, [DOG]))[0])).toBeLessThan(0.99);
    expect(new Set([standard, ...others].map(({ id }) => id)).size).toBe(4);
    // Vectors are stored under this id, so a change to it makes every user embed again.
    expect(standard.id).toBe("all-MiniLM-L6-v2@983ade384cc5");
    expect((await localEmbedder({ folder: copyWith() })).id).toBe(standard.id);
    expect(fetch).not.toHaveBeenCalled();
  });

  test.each([
    [{ "1_Pooling/config.json": { pooling_mode_cls_token: true }, ...NO_PROMPTS }, { pooling: "cls" }],
    [{ "1_Pooling/config.json": { pooling_mode: "cls" }, ...NO_PROMPTS }, { pooling: "cls" }],
    [{ "config_sentence_transformers.json": { prompts: { query: "q: " } } }, { prefixes: { query: "q: " } }],
    [
      { "config.json": { _name_or_path: "intfloat/e5-small-v2" } },
      { prefixes: { query: "query: ", document: "passage: " } },
    ],
  ])("with %j is used as with %j", async (files, options) => {
    const [declared, told] = await Promise.all([localEmbedder({ folder: copyWith(files) }), open(options)]);
    expect(await embed(declared, [DOG], "query")).toEqual(await embed(told, [DOG], "query"));
  });

  test("is known by its name on the hub or its folder's, whatever config.json says", async () => {
    const cacheDir = temporaryFolder();
    cpSync(copyWith(E5), join(cacheDir, "intfloat/e5-small-v2/at-main"), { recursive: true });
    const told = await open({ prefixes: { query: "query: ", document: "passage: " } });
    for (const options of [
      { model: "intfloat/e5-small-v2", cacheDir },
      { folder: copyWith(E5, "e5-small-v2") },
    ])
      expect(await embed(await localEmbedder(options), [DOG])).toEqual(await embed(told, [DOG]));
    expect((await localEmbedder({ folder: copyWith(MINI_LM, "all-MiniLM-L6-v2") })).minSimilarity).toBe(0.25);
  });

  test("under no known name gets a threshold that suits its cosines", async () => {
    const folder = copyWith(MINI_LM);
    expect((await localEmbedder({ folder })).minSimilarity).toBeCloseTo(0.25, 1);
    // Pooled in this way, it puts even unrelated texts above 0.5.
    const embedder = await localEmbedder({ folder, pooling: "cls" });
    const texts = ["The invoice is overdue", "How high is Mont Blanc?", "The bill is late"];
    const [invoice, unrelated, related] = await embed(embedder, texts);
    expect(cosine(invoice, unrelated)).toBeGreaterThan(0.5);
    expect(cosine(invoice, unrelated)).toBeLessThan(embedder.minSimilarity);
    expect(cosine(invoice, related)).toBeGreaterThan(embedder.minSimilarity);
  });

  test.each([
    [E5, "Set prefixes as its model card says"],
    [{ "config.json": {} }, "Set pooling and prefixes"],
    [{ "1_Pooling/config.json": { pooling_mode: "lasttoken" } }, "pools by lasttoken"],
    [{ "1_Pooling/config.json": { pooling_mode: ["cls", "mean"] } }, "pools by cls and mean"],
    [{ "modules.json": [{ type: "sentence_transformers.models.Dense" }] }, "lacks the layers"],
  ])("with %j is refused, and not used on a guess", async (files, message) => {
    await expect(localEmbedder({ folder: copyWith(files) })).rejects.toThrow(message);
  });

  test("with a damaged graph is refused at once", async () => {
    const folder = copyWith({ "onnx/model_quantized.onnx": "no graph" });
    await expect(localEmbedder({ folder })).rejects.toMatchObject({
      code: "BAD_CONFIG",
      message: expect.stringContaining(`The model in ${folder} does not run`),
    });
  });
});
