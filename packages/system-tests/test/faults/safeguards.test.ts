import { expect, it } from "vitest";
import { fenceRaces } from "../../src/faults/fence.js";
import { holdRaces } from "../../src/faults/holds.js";
import { PLACES } from "../../src/faults/places.js";
import { installed } from "./installed.js";

const LONG = { timeout: 120_000 };

it.for(PLACES)(
  "turns and imports on %s save nothing that another process erased",
  LONG,
  async (place, { skip }) => {
    skip(!installed(place));
    const report = await fenceRaces(place, { races: 24, seed: 1, fenced: true });
    expect(report.violations).toEqual([]);
    expect(report.stopped).toBeGreaterThan(0);
  },
);

it("the same races without the fence save erased text", LONG, async () => {
  const report = await fenceRaces("sqlite", { races: 24, seed: 1, fenced: false });
  expect(report.violations).toContain("erased text saved");
});

it.for(PLACES)(
  "holds placed on %s during another process's purge or batch keep all or nothing",
  LONG,
  async (place, { skip }) => {
    skip(!installed(place));
    expect((await holdRaces(place, 2, 1)).violations).toEqual([]);
  },
);
