import { defineConfig } from "vitest/config";
import { sourceEntries } from "./scripts/workspace.mjs";

// These have commands of their own, which keep `npm test` short.
const SLOW_SUITES: Record<string, string[]> = {
  "test:packaging": ["packages/system-tests/test/packaging/**/*.test.ts"],
  "test:faults": ["packages/{cli,seal,system-tests}/test/faults/**/*.test.ts"],
  "test:hindsight": ["packages/memory-hindsight/test/real/**/*.test.ts"],
  "test:long": [
    "packages/memory-postgres/test/row-security.test.ts",
    "packages/server/test/{confinement,python}.test.ts",
    "packages/system-tests/test/{agreement/backends,large-replies}.test.ts",
  ],
};
const command = process.env.npm_lifecycle_event ?? "";
const slowSuite = SLOW_SUITES[command];

// Loading the sources takes longer than most files' tests, so files share processes. These cannot: they replace
// modules, measure the heap, or depend on what a process has done before.
const ISOLATED = [
  "packages/{core,embed-local,inspector,testkit}/test/**/*.test.ts",
  "packages/memory-json/test/file.test.ts",
  "packages/memory-postgres/test/typeorm.test.ts",
  "packages/memory-redis/test/{port,walk}.test.ts",
];
const shared = {
  name: "shared",
  include: ["packages/*/test/**/*.test.ts"],
  exclude: [...ISOLATED, ...Object.values(SLOW_SUITES).flat()],
  isolate: false,
};
const globalSetup = command === "test:packaging" ? "packages/system-tests/test/packaging/pack.ts" : [];
const groups = slowSuite
  ? [{ name: command, include: slowSuite, globalSetup }]
  : [{ name: "isolated", include: ISOLATED }, shared];

export default defineConfig({
  resolve: {
    // Tests load every workspace package from source. Child processes load the build.
    alias: Object.entries(sourceEntries()).map(([name, replacement]) => ({
      find: new RegExp(`^${name}$`),
      replacement,
    })),
  },
  test: {
    projects: groups.map((test) => ({ extends: true, test })),
    env: { MASTRA_TELEMETRY_DISABLED: "1" },
    restoreMocks: true,
    unstubEnvs: true,
    testTimeout: 60_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
  },
});
