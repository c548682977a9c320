// One transfer job in a process of its own, so that its peak memory is its alone.
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import { copyStore, exportMemories, importMemories } from "@casemem/admin";
import { TENANT } from "./corpus.js";
import { peakMegabytes } from "./peak-memory.js";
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

const start = performance.now();
const count = await run();
console.log(
  JSON.stringify({
    count,
    seconds: (performance.now() - start) / 1e3,
    megabytes: peakMegabytes(),
  }),
);
