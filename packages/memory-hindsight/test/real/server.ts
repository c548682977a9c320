import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { vi } from "vitest";

/** Python compiles the whole server at its first start, beside other tests. */
export const START_MS = 300_000;

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** The `hindsight-api` on PATH, set up as the manual says. It rejects with the log if the server does not start. */
export async function startHindsight(postgresUrl, embedderUrl) {
  const port = await freePort();
  const env = {
    PATH: process.env.PATH,
    HINDSIGHT_API_HOST: "127.0.0.1",
    HINDSIGHT_API_PORT: `${port}`,
    HINDSIGHT_API_DATABASE_URL: postgresUrl.replace("postgres:", "postgresql:"),
    HINDSIGHT_API_LLM_TRACE_ENABLED: "false",
    HINDSIGHT_API_VECTOR_INDEX_MIN_ROWS: "10000",
    HINDSIGHT_API_EMBEDDINGS_PROVIDER: "openai",
    HINDSIGHT_API_EMBEDDINGS_OPENAI_BASE_URL: embedderUrl,
    HINDSIGHT_API_EMBEDDINGS_OPENAI_API_KEY: "unused",
    HINDSIGHT_API_EMBEDDINGS_OPENAI_MODEL: "stub",
    HINDSIGHT_API_RERANKER_PROVIDER: "rrf",
    // The stub refuses chat. With no provider at all, the server itself would force the verbatim mode under test.
    HINDSIGHT_API_LLM_BASE_URL: embedderUrl,
    HINDSIGHT_API_LLM_API_KEY: "unused",
    HINDSIGHT_API_SKIP_LLM_VERIFICATION: "true",
    // No telemetry, and no download of a price list.
    HINDSIGHT_API_OTEL_TRACES_ENABLED: "false",
    LITELLM_LOCAL_MODEL_COST_MAP: "true",
  };
  const child = spawn("hindsight-api", ["--log-level", "warning"], { env, cwd: tmpdir() });
  let log = "";
  for (const output of [child.stdout, child.stderr]) {
    output.on("data", (chunk) => {
      log = (log + chunk).slice(-4000);
    });
  }
  await once(child, "spawn");
  const closed = once(child, "close");
  async function stop() {
    child.kill("SIGKILL");
    await closed;
  }

  const url = `http://127.0.0.1:${port}`;
  const isUp = () =>
    fetch(`${url}/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  try {
    await vi.waitUntil(async () => child.exitCode !== null || (await isUp()), {
      timeout: START_MS,
      interval: 200,
    });
    await fetch(`${url}/health`);
  } catch (cause) {
    await stop();
    throw new Error(`Hindsight did not start:\n${log}`, { cause });
  }
  return { url, stop };
}
