import { type Backend, startBackend, using } from "./backends.js";
import type { Tally } from "./caller.js";
import { startChild } from "./child.js";

const PROCESSES = 4;
const TENANTS = 50;

export interface LoadSettings {
  url: string;
  seed: number;
  index: number;
  processes: number;
  tenants: number;
  steps: number;
}

export interface ProcessReport extends Tally {
  /** Heap and buffers after a collection, at the end of each third of the run. */
  heapMb: number[];
}

export interface LoadReport extends Pick<Tally, "calls" | "failed" | "violations"> {
  /** The most that any process grew from the first third to the last. */
  heapGrowthMb: number;
}

/** Four processes, each with one caller in each of 50 tenants, and each caller making `steps` calls. */
export function manyCallers(backend: Backend, steps: number, seed: number): Promise<LoadReport> {
  return using(startBackend(backend), async ({ url }) => {
    const children = Array.from({ length: PROCESSES }, (_, index) =>
      startChild("load-child", {
        url,
        seed,
        index,
        processes: PROCESSES,
        tenants: TENANTS,
        steps,
      } satisfies LoadSettings),
    );
    try {
      const reports = await Promise.all(children.map((child) => child.next<ProcessReport>()));
      const growth = Math.max(...reports.map(({ heapMb }) => (heapMb[2] as number) - (heapMb[0] as number)));
      return {
        calls: reports.reduce((sum, { calls }) => sum + calls, 0),
        failed: reports.reduce((sum, { failed }) => sum + failed, 0),
        heapGrowthMb: Number(growth.toFixed(1)),
        violations: reports.flatMap(({ violations }) => violations),
      };
    } finally {
      await Promise.all(children.map((child) => child.stop()));
    }
  });
}
