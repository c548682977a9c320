import { expect, it } from "vitest";
import { BACKENDS } from "../../src/faults/backends.js";
import { fenceRaces } from "../../src/faults/fence.js";
import { holdRaces } from "../../src/faults/holds.js";
import { installed } from "./installed.js";

const LONG = { timeout: 120_000 };

it.for(BACKENDS)(
  "turns and imports on %s save nothing that another process erased",
  LONG,
  async (backend, { skip }) => {
    skip(!installed(backend));
    const report = await fenceRaces(backend, { races: 24, seed: 1, fenced: true });
    expect(report.violations).toEqual([]);
    expect(report.stopped).toBeGreaterThan(0);
  },
);

it("the same races without the fence save erased text", LONG, async () => {
  const report = await fenceRaces("sqlite", { races: 24, seed: 1, fenced: false });
  expect(report.violations).toContain("erased text saved");
});

it.for(BACKENDS)(
  "holds placed on %s during another process's purge or batch keep all or nothing",
  LONG,
  async (backend, { skip }) => {
    skip(!installed(backend));
    expect((await holdRaces(backend, 2, 1)).violations).toEqual([]);
  },
);
