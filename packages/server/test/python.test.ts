import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { openLedger } from "@casemem/admin";
import { sqliteStore } from "@casemem/memory-sqlite";
import { listen } from "@casemem/server/internal";
import { hasPython, pythonProgram } from "@casemem/test-support/python";
import { temporaryFolder } from "@casemem/test-support/sqlite";
import { describe, expect, onTestFinished, test } from "vitest";
import { PERMISSIONS } from "../src/keys/key.js";
import { METHODS } from "../src/native/api.js";
import { keyFor, memory, SECRET, served } from "./support.js";

async function listening() {
  const cwd = temporaryFolder();
  const store = await sqliteStore({ path: join(cwd, "store.db") });
  const server = await served({
    store,
    ledger: await openLedger({ path: join(cwd, "ledger"), key: SECRET }),
  });
  const { url, close } = await listen(server.server, "127.0.0.1", 0);
  onTestFinished(() => close(0));
  // With no other variable, no proxy is used.
  const run = (program, args, env = {}) =>
    promisify(execFile)(pythonProgram(program), args, { cwd, env: { ...env, NO_COLOR: "1" } }).catch(
      (error) => error,
    );
  return { ...server, url, run };
}

describe.skipIf(!hasPython())("from Python", () => {
  test("the manual's example runs", async () => {
    const { url, run, logs, texts } = await listening();
    const manual = readFileSync(join(import.meta.dirname, "../../../docs/server.md"), "utf8");
    const [, example] = /^```python\n(.*?)^```$/ms.exec(manual);
    const { key } = await keyFor({ can: /--can (\S+)\)/.exec(manual)[1].split(",") });
    const code = example.replace("http://127.0.0.1:7433", url);
    expect(code).toContain(url);
    expect(await run("python", ["-c", code], { CASEMEM_REMOTE_API_KEY: key })).toEqual({
      stdout: "I moved to Lyon in May.\n",
      stderr: "",
    });
    expect([logs.length, await texts()]).toEqual([3, []]);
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
