import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { localEmbedder } from "@casemem/embed-local";
import { temporaryFolder } from "@casemem/test-support/files";
import { hasModel, modelFolder } from "@casemem/test-support/model";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"];

/** A mirror of the hub that has the default model as `acme/model`. */
async function mirror() {
  const files = new Map(FILES.map((path) => [path, readFileSync(join(modelFolder(), path))]));
  const hub = { files, requests: 0, sendGraph: (response, bytes) => response.end(bytes) };
  const server = createServer(({ url }, response) => {
    hub.requests++;
    const path = url.replace("/acme/model/resolve/main/", "");
    if (url.startsWith("/api/models/acme/model/tree/main"))
      response.end(
        JSON.stringify([...files].map(([path, { length }]) => ({ type: "file", path, size: length }))),
      );
    else if (path.endsWith(".onnx")) hub.sendGraph(response, files.get(path));
    else response.writeHead(files.has(path) ? 200 : 404).end(files.get(path));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("HF_TOKEN", "");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return hub;
}

describe.runIf(await hasModel())("a model from the hub", () => {
  test("is downloaded once, with progress, even when two callers race", async () => {
    const hub = await mirror();
    const options = { model: "acme/model", cacheDir: temporaryFolder() };
    const onProgress = vi.fn();
    const [first, second] = await Promise.all([
      localEmbedder({ ...options, onProgress }),
      localEmbedder(options),
    ]);
    const totalBytes = [...hub.files.values()].reduce((sum, { length }) => sum + length, 0);
    expect(onProgress).toHaveBeenLastCalledWith({ model: "acme/model", loadedBytes: totalBytes, totalBytes });
    hub.requests = 0;
    expect([second.id, (await localEmbedder(options)).id]).toEqual([first.id, first.id]);
    expect(hub.requests).toBe(0);
  });

  test.each([
    ["ends early", (response, bytes) => response.end(bytes.subarray(0, 1000))],
    ["is cut off", (response, bytes) => response.write(bytes.subarray(0, 1000), () => response.destroy())],
    ["fails", (response) => response.writeHead(500).end()],
  ])("leaves no graph behind when its download %s", async (_how, sendGraph) => {
    Object.assign(await mirror(), { sendGraph });
    const cacheDir = temporaryFolder();
    await expect(localEmbedder({ model: "acme/model", cacheDir })).rejects.toMatchObject({
      code: "UNAVAILABLE",
      message: expect.stringContaining("acme/model could not be downloaded"),
    });
    expect(readdirSync(cacheDir, { recursive: true }).filter((file) => file.includes(".onnx"))).toEqual([]);
  });

  test("is refused if it is unknown, or has no ONNX graph", async () => {
    const hub = await mirror();
    const cacheDir = temporaryFolder();
    await expect(localEmbedder({ model: "acme/typo", cacheDir })).rejects.toThrow(
      "answered 404 for the model acme/typo",
    );
    hub.files.delete("onnx/model_quantized.onnx");
    await expect(localEmbedder({ model: "acme/model", cacheDir })).rejects.toThrow("Name an ONNX export");
  });
});
