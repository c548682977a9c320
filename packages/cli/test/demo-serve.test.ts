import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { whenListening } from "@casemem/test-support/serve";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../../../scripts/workspace.mjs";

test("demo --serve gives a link that signs in, touches no store of the user's, and leaves nothing", async () => {
  const folder = mkdtempSync(join(tmpdir(), "casemem-demo-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const env = { TMPDIR: folder, CASEMEM_URL: "sqlite:mine.db", CASEMEM_LEDGER: "mine.jsonl" };
  const child = spawn(process.execPath, [join(root, "dist/casemem.js"), "demo", "--serve"], {
    cwd: folder,
    env,
  });
  const demo = await whenListening(child);
  onTestFinished(demo.stop);
  const [url, key] = demo.url.split("#key=");
  const reply = await fetch(`${url}casemem/v1/listEntities`, {
    method: "POST",
    headers: { "x-api-key": key },
    body: JSON.stringify({ tenantId: "kettle-and-co" }),
  });
  expect((await reply.json()).result.entityIds).toContain("marta-quill");
  expect(readdirSync(folder)).toHaveLength(1);

  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(readdirSync(folder)).toEqual([]);
});
