import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { inspect } from "node:util";
import { localEmbedder } from "@casemem/embed-local";
import { temporaryFolder } from "@casemem/test-support/files";
import { hasModel, modelFolder } from "@casemem/test-support/model";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { download } from "../src/download.js";

const FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"];

const GRAPH = "onnx/model_quantized.onnx";
const PROXY_VARIABLES = ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"];

/** A mirror of the hub that has a model as `acme/model`: the default one, unless `read` gives other files. */
async function mirror(read = (path) => readFileSync(join(modelFolder(), path))) {
  const files = new Map(FILES.map((path) => [path, read(path)]));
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
  for (const name of PROXY_VARIABLES.flatMap((name) => [name, name.toLowerCase()]))
    vi.stubEnv(name, undefined);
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

describe("a download", () => {
  const BYTES = Buffer.alloc(5000, "weights ");
  const fetched = (folder, onProgress?) =>
    download({ model: "acme/model", revision: "main", folder, graphs: [GRAPH], onProgress });
  const cutOff = (response, bytes) => response.write(bytes.subarray(0, 1000), () => response.destroy());

  /** A proxy that tunnels to the mirror, whatever it is asked for. Resolves to the hosts that it was asked for. */
  async function proxy(variable, refuse = false) {
    const [asked, { port }] = [[], new URL(process.env.HF_ENDPOINT)];
    const server = createServer().on("connect", ({ url }, client) => {
      asked.push(url);
      if (refuse) return client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
      const hub = connect(Number(port), "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
      pipeline(client, hub, client, () => {});
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    vi.stubEnv(variable, `http://127.0.0.1:${server.address().port}`);
    onTestFinished(() => void server.close());
    return asked;
  }

  test.each([
    ["ends early", (response, bytes) => response.end(bytes.subarray(0, 1000))],
    ["is cut off", cutOff],
    ["fails", (response) => response.writeHead(503).end()],
  ])("is tried again when it %s", async (_how, fail) => {
    const [hub, folder, onProgress] = [await mirror(() => BYTES), temporaryFolder(), vi.fn()];
    hub.sendGraph = vi.fn(hub.sendGraph).mockImplementationOnce(fail);
    await fetched(folder, onProgress);
    expect(readFileSync(join(folder, GRAPH))).toEqual(BYTES);
    expect(onProgress).toHaveBeenLastCalledWith({
      model: "acme/model",
      loadedBytes: 20_000,
      totalBytes: 20_000,
    });
  });

  test("gives up at the fourth cut, and leaves no graph behind", async () => {
    const [hub, folder] = [await mirror(() => BYTES), temporaryFolder()];
    hub.sendGraph = vi.fn(cutOff);
    await expect(fetched(folder)).rejects.toMatchObject({
      code: "UNAVAILABLE",
      message: expect.stringContaining("acme/model could not be downloaded"),
    });
    expect(hub.sendGraph).toHaveBeenCalledTimes(4);
    expect(readdirSync(join(folder, "onnx"))).toEqual([]);
  });

  test("is not tried again when the hub refuses a file", async () => {
    const hub = await mirror(() => BYTES);
    hub.sendGraph = vi.fn((response) => response.writeHead(401).end());
    await expect(fetched(temporaryFolder())).rejects.toThrow(/answered 401.*HF_TOKEN/);
    expect(hub.sendGraph).toHaveBeenCalledOnce();
  });

  test("goes through the proxy, unless NO_PROXY names the hub", async () => {
    await mirror(() => BYTES);
    const [asked, folder] = [await proxy("HTTP_PROXY"), temporaryFolder()];
    await fetched(folder);
    expect(readFileSync(join(folder, GRAPH))).toEqual(BYTES);
    expect(asked.splice(0)).toContain(new URL(process.env.HF_ENDPOINT).host);
    vi.stubEnv("NO_PROXY", "127.0.0.1");
    await fetched(temporaryFolder());
    expect(asked).toEqual([]);
  });

  test("from an https hub asks HTTPS_PROXY, and says how that refused", async () => {
    const hub = await mirror(() => BYTES);
    const asked = await proxy("HTTPS_PROXY", true);
    vi.stubEnv("HF_ENDPOINT", process.env.HF_ENDPOINT.replace("http", "https"));
    await expect(fetched(temporaryFolder())).rejects.toThrow(/407.*HTTPS_PROXY/);
    expect([asked[0], hub.requests]).toEqual([new URL(process.env.HF_ENDPOINT).host, 0]);
  });

  test("does not quote a proxy's address that is wrong", async () => {
    await mirror(() => BYTES);
    vi.stubEnv("HTTPS_PROXY", "ann:hunter2@ proxy");
    const error = await fetched(temporaryFolder()).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "BAD_CONFIG", message: expect.stringContaining("HTTPS_PROXY") });
    expect(inspect(error)).not.toContain("hunter2");
  });
});
