import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { openLedger } from "@casemem/admin";
import { sqliteStore } from "@casemem/memory-sqlite";
import { listen } from "@casemem/server/internal";
import { extractingModel } from "@casemem/test-support/chat-model";
import { hasPython, pythonProgram } from "@casemem/test-support/python";
import { startServe } from "@casemem/test-support/serve";
import { temporaryFolder } from "@casemem/test-support/sqlite";
import { describe, expect, onTestFinished, test } from "vitest";
import { PERMISSIONS } from "../src/keys/key.js";
import { METHODS } from "../src/native/api.js";
import { keyFor, memory, SECRET, served } from "./support.js";

/** With no other variable, no proxy is used. */
const runIn =
  (cwd) =>
  (program, args, env = {}) =>
    promisify(execFile)(pythonProgram(program), args, { cwd, env: { ...env, NO_COLOR: "1" } }).catch(
      (error) => error,
    );

async function listening() {
  const cwd = temporaryFolder();
  const store = await sqliteStore({ path: join(cwd, "store.db") });
  const server = await served({
    store,
    ledger: await openLedger({ path: join(cwd, "ledger"), key: SECRET }),
  });
  const { url, close } = await listen(server.server, "127.0.0.1", 0);
  onTestFinished(() => close(0));
  return { ...server, url, run: runIn(cwd) };
}

describe.skipIf(!hasPython())("from Python", () => {
  test("the manual's example runs", async () => {
    const { url, run, texts } = await listening();
    const manual = readFileSync(join(import.meta.dirname, "../../../docs/server.md"), "utf8");
    const [, example] = /^```python\n(.*?)^```$/ms.exec(manual);
    const { key } = await keyFor({ can: /--can (\S+)\)/.exec(manual)[1].split(",") });
    const code = example.replace("http://127.0.0.1:7433", url);
    expect(code).toContain(url);
    expect(await run("python", ["-c", code], { CASEMEM_REMOTE_API_KEY: key })).toEqual({
      stdout: expect.stringMatching(/^Memories from earlier.*user: "I moved to Lyon in May."/s),
      stderr: "",
    });
    expect(await texts()).toEqual(["I moved to Lyon in May.", "Noted.", "Where did I move?", "Noted."]);
  });

  test("a generated client has turns across two replicas of a sealed store", {
    timeout: 300_000,
  }, async () => {
    const cwd = temporaryFolder();
    const run = runIn(cwd);
    const model = await extractingModel((prompt) => {
      const [quote, city] = /(?:in|to) (\w+)(?=\."$)/.exec(prompt);
      return [{ text: `Lives in ${city}`, quote, replaces: prompt.includes('1. "Lives') ? 1 : null }];
    });
    const env = {
      CASEMEM_URL: `sqlite:${join(cwd, "store.db")}`,
      CASEMEM_SEAL_KEYS: `sqlite:${join(temporaryFolder(), "keys.db")}`,
      CASEMEM_SEAL_MASTER: randomBytes(32).toString("base64"),
      CASEMEM_EXTRACTOR: `${model.url}/v1?model=scripted`,
    };
    const replicas = [await startServe(env), await startServe(env)];
    onTestFinished(() => Promise.all(replicas.map(({ stop }) => stop())));
    const urls = replicas.map(({ url }) => url);

    writeFileSync(join(cwd, "config.json"), JSON.stringify({ post_hooks: [] }));
    const generated = await run("openapi-python-client", [
      ...["generate", "--url", `${urls[0]}/casemem/v1/openapi.json`, "--config", "config.json"],
      ...["--meta", "none", "--output-path", "casemem_client"],
    ]);
    expect(generated.code, generated.stderr).toBeUndefined();
    copyFileSync(join(import.meta.dirname, "generated-client.py"), join(cwd, "turns.py"));
    const { key } = await keyFor();
    const { stdout, stderr } = await run("python", ["turns.py", key, ...urls]);
    expect(stderr).toBe("");
    const { told, changed, ...erasure } = JSON.parse(stdout);
    expect(told).toContain('fact, as the user said: "Lives in Lyon"');
    expect(changed).toContain('fact, as the user said: "Lives in Graz"');
    expect(changed).not.toContain("Lives in Lyon");
    expect(erasure).toMatchObject({ erased: 6, receipt: { ok: false, erased: true } });
    const left = await fetch(`${urls[1]}/casemem/v1/scan`, {
      method: "POST",
      headers: { "x-api-key": key },
      body: JSON.stringify({ tenantId: "acme" }),
    });
    expect(await left.json()).toEqual({ result: { memories: [] } });
  });

  test("Schemathesis finds no 5xx, and no reply outside the OpenAPI document", {
    timeout: 900_000,
  }, async () => {
    const { url, run, logs, seed } = await listening();
    // Its least strings, so that replies are not all empty.
    await seed(
      memory("0", { tenantId: "0", entityId: "0", domain: "0", memoryId: "0", caseId: "0", importance: 1 }),
    );
    const { key } = await keyFor({ can: PERMISSIONS });
    const checks =
      "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,negative_data_rejection";
    const { CASEMEM_TEST_RUNS: runs, CASEMEM_TEST_SEED: randomSeed = "1" } = process.env;
    const { code, stdout } = await run("schemathesis", [
      ...["run", `${url}/casemem/v1/openapi.json`, "--header", `X-API-Key: ${key}`, "--checks", checks],
      ...[
        "--phases",
        runs ? "coverage,fuzzing" : "fuzzing",
        "--max-examples",
        runs ?? "10",
        "--seed",
        randomSeed,
      ],
    ]);
    expect(code, stdout).toBeUndefined();
    const done = new Set(logs.filter(({ status }) => status === 200).map(({ route }) => route));
    expect(done.size).toBeGreaterThan(Object.keys(METHODS).length * 0.8);
  });
});
