import { configDefaults, defineConfig } from "vitest/config";
import { sourceEntries } from "./scripts/workspace.mjs";

// These install tarballs from the registry and compile SQLite, so they have a command of their own.
const PACKAGING = "packages/system-tests/test/packaging/**/*.test.ts";
const packaging = process.env.npm_lifecycle_event === "test:packaging";

export default defineConfig({
  resolve: {
    // Tests load every workspace package from source. Child processes load the build.
    alias: Object.entries(sourceEntries()).map(([name, replacement]) => ({
      find: new RegExp(`^${name}$`),
      replacement,
    })),
  },
  test: {
    include: [packaging ? PACKAGING : "packages/*/test/**/*.test.ts"],
    exclude: [...configDefaults.exclude, ...(packaging ? [] : [PACKAGING])],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
  },
});
