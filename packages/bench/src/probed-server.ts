import { once } from "node:events";
import { Agent, request } from "node:http";
import { createKey } from "@casemem/server";
import { SERVER_SECRET, type Serving, spawnServe, whenListening } from "@casemem/test-support/serve";
import type { Reading } from "./server-probe.js";

export interface ProbedServer extends Serving {
  read(): Promise<Reading>;
  /** Resolves to the status and the size of the reply, which is not kept. */
  post(path: string, key: string, body: Buffer | string): Promise<{ status: number; bytes: number }>;
}

/** `casemem serve` in a heap of 512 MB. */
export async function startProbed(url: string): Promise<ProbedServer> {
  const probe = new URL("server-probe.js", import.meta.url);
  const NODE_OPTIONS = `--max-old-space-size=512 --expose-gc --import=${probe}`;
  const child = spawnServe({ CASEMEM_URL: url, NODE_OPTIONS });
  const serving = await whenListening(child);
  // Without a timeout, it could send on a connection just as the server closes it for being idle.
  const agent = new Agent({ keepAlive: true, timeout: 2_000 });
  return {
    ...serving,
    async read() {
      child.send("read");
      return (await once(child, "message"))[0];
    },
    async post(path, key, body) {
      const headers = { authorization: `Bearer ${key}` };
      const sent = request(serving.url + path, { agent, method: "POST", headers });
      const [response] = await once(sent.end(body), "response");
      let bytes = 0;
      for await (const chunk of response) bytes += chunk.length;
      return { status: response.statusCode, bytes };
    },
  };
}

export async function userKey(tenantId: string, entityId: string): Promise<string> {
  return (await createKey({ tenantId, entityId, can: ["read", "write"] }, { secret: SERVER_SECRET })).key;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] as number;
}
