import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";

it("does not compile an EraseRequest without a domain", () => {
  const tsc = join(import.meta.dirname, "../../../node_modules/typescript/bin/tsc");
  const { stdout } = spawnSync(process.execPath, [tsc, "--pretty", "false"], {
    cwd: join(import.meta.dirname, "types"),
    encoding: "utf8",
  });
  const errors = stdout.split(/^(?=\S)/m);
  expect(errors).toEqual([
    expect.stringMatching(/^erase-request\.ts\(6,.*'domain' is missing/s),
    expect.stringMatching(/^erase-request\.ts\(7,.*'domain' is missing/s),
  ]);
});
