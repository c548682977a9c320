import { configDefaults, defineConfig } from "vitest/config";
import { sourceEntries } from "./scripts/workspace.mjs";

// These have commands of their own, which keep `npm test` short. The first install tarballs from the registry and
// compile SQLite; the second kill and restart processes and servers.
const SLOW_SUITES: Record<string, string> = {
  "test:packaging": "packages/system-tests/test/packaging/**/*.test.ts",
  "test:faults": "packages/system-tests/test/faults/**/*.test.ts",
};
const command = process.env.npm_lifecycle_event ?? "";
const slowSuite = SLOW_SUITES[command];

export default defineConfig({
  resolve: {
    // Tests load every workspace package from source. Child processes load the build.
    alias: Object.entries(sourceEntries()).map(([name, replacement]) => ({
      find: new RegExp(`^${name}$`),
      replacement,
    })),
  },
  test: {
    include: [slowSuite ?? "packages/*/test/**/*.test.ts"],
    exclude: [...configDefaults.exclude, ...(slowSuite ? [] : Object.values(SLOW_SUITES))],
    globalSetup: command === "test:packaging" ? "packages/system-tests/test/packaging/pack.ts" : [],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
  },
});
