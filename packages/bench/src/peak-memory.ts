import { existsSync, readFileSync } from "node:fs";

/** On Linux, `maxRSS` starts at the size of the parent that forked this process. */
export function peakMegabytes(): number {
  const status = "/proc/self/status";
  const kibibytes = existsSync(status)
    ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync(status, "utf8"))?.[1])
    : process.resourceUsage().maxRSS;
  return (kibibytes * 1024) / 1e6;
}
