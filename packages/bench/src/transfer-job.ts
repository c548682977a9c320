// One transfer job in a process of its own, so that its peak memory is its alone.
import { createWriteStream, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import { copyStore, exportMemories, importMemories } from "@casemem/admin";
import { TENANT } from "./corpus.js";
import { open } from "./rigs.js";

const [job, url, folder] = process.argv.slice(2) as [string, string, string];
const file = join(folder, "export.jsonl");

async function run(): Promise<number> {
  await using source = await open(url);
  if (job === "export") {
    const output = createWriteStream(file);
    const count = await exportMemories(source, output, { tenantId: TENANT });
    await finished(output.end());
    return count;
  }
  await using target = await open(`sqlite:${join(folder, job)}`);
  return job === "import"
    ? (await importMemories(target, file)).imported
    : (await copyStore(source, target)).copied;
}

/** On Linux, `maxRSS` starts at the size of the parent that forked this process. */
function peakKibibytes(): number {
  const status = "/proc/self/status";
  if (!existsSync(status)) return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(status, "utf8"))?.[1]);
}

const start = performance.now();
const count = await run();
console.log(
  JSON.stringify({
    count,
    seconds: (performance.now() - start) / 1e3,
    megabytes: (peakKibibytes() * 1024) / 1e6,
  }),
);
