// Loaded into a server that is being measured. It answers each message with a `Reading`.

export interface Reading {
  /** The longest that the event loop stood still since the last reading. Time off the CPU is left out. */
  stallMs: number;
  /** After a collection. The first takes in the indexes' arrays. */
  liveMb: number;
  residentMb: number;
}

function clocks(): [wallMs: number, cpuMs: number] {
  const { user, system } = process.cpuUsage();
  return [performance.now(), (user + system) / 1000];
}

let last = clocks();
let stallMs = 0;

setInterval(() => {
  const now = clocks();
  // The CPU time also counts the collector's threads, so the lower of the two is the nearer.
  stallMs = Math.max(stallMs, Math.min(now[0] - last[0], now[1] - last[1]));
  last = now;
}, 2).unref();

process.on("message", () => {
  globalThis.gc?.();
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
  process.send?.({
    stallMs,
    liveMb: (heapUsed + arrayBuffers) / 1e6,
    residentMb: rss / 1e6,
  } satisfies Reading);
  stallMs = 0;
  last = clocks();
});

process.on("disconnect", () => process.exit());
