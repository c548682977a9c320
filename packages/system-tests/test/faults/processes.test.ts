import { describe, expect, it } from "vitest";
import { BACKENDS } from "../../src/faults/backends.js";
import { canFillDisk, fullDisk } from "../../src/faults/full-disk.js";
import { killWriters } from "../../src/faults/kill.js";
import { manyCallers } from "../../src/faults/load.js";
import { killReplicas } from "../../src/faults/replicas.js";
import { installed } from "./installed.js";

it.for(["json", "sqlite"])("kill -9 on %s loses, undoes and halves nothing", async (backend) => {
  const report = await killWriters(backend, 6, 1);
  expect(report.violations).toEqual([]);
  expect(report.acknowledged).toBeGreaterThan(0);
});

it("two servers on one database, killed in turn, lose and undo nothing", async ({ skip }) => {
  skip(!installed("postgres"));
  const report = await killReplicas("postgres", { faults: 2, seed: 1 });
  expect(report.violations).toEqual([]);
  expect(report.failed).toBeGreaterThan(0);
});

describe.skipIf(!canFillDisk() && process.env.CI !== "true")("a full disk", () => {
  it.for(["json", "sqlite", "postgres", "redis"])(
    "is a clear error on %s, with earlier data whole",
    async (backend, { skip }) => {
      skip(!installed(backend));
      const report = await fullDisk(backend);
      expect(report).toMatchObject({
        code: "UNAVAILABLE",
        message: expect.stringMatching(/disk.* full/i),
        violations: [],
      });
      expect(report.acknowledged).toBeGreaterThan(2);
    },
  );
});

it.for(BACKENDS)(
  "200 callers in four processes on %s keep to their tenants and their erasures",
  { timeout: 180_000 },
  async (backend, { skip }) => {
    skip(!installed(backend));
    const report = await manyCallers(backend, 12, 1);
    expect(report).toMatchObject({ calls: 3000, failed: 0, violations: [] });
    expect(report.heapGrowthMb).toBeLessThan(10);
  },
);
