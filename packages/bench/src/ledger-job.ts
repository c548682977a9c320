// One verify in a process of its own, so that its heap can be limited.
import { openLedger, verifyLedger } from "@casemem/admin";
import { peakMegabytes } from "./peak-memory.js";
import { open } from "./rigs.js";

const [url, ledger] = process.argv.slice(2) as [string, string];
await using store = await open(url);
const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
const { erasures, survivors } = await verifyLedger(store, await openLedger(JSON.parse(ledger)));
const seconds = (performance.now() - start) / 1e3;
const { user, system } = process.cpuUsage(cpuBefore);
console.log(
  JSON.stringify({
    erasures,
    survivors: survivors.length,
    seconds,
    cpuMicros: user + system,
    megabytes: peakMegabytes(),
  }),
);
