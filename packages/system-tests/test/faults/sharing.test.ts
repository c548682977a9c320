import { expect, it } from "vitest";
import { BACKENDS } from "../../src/faults/backends.js";
import { FACT, judge } from "../../src/faults/history.js";
import { sharedEntity } from "../../src/faults/sharing.js";
import { installed } from "./installed.js";

it.for(BACKENDS)(
  "four processes on one entity of %s lose no field and revive no memory",
  { timeout: 120_000 },
  async (backend, { skip }) => {
    skip(!installed(backend));
    const report = await sharedEntity(backend, 500, 1);
    expect(report.violations).toEqual([]);
    expect(report.erasures).toBeGreaterThan(0);
  },
);

const at = (began, act, process = 0) => ({ began, ended: began + 10, process, ...act });
const set = (counter) => at(0, { kind: "set", counter, value: 2 });
const read = (began, counter, values) => at(began, { kind: "read", counter, values });
const stored = at(0, { kind: "stored", note: "a" });
const erased = at(20, { kind: "erased", note: "a" });
const searched = (began, notes, process = 1) => at(began, { kind: "searched", notes }, process);

it.for([
  ["an old value after an update", [set("text"), read(11, "text", [1])], ["field lost"]],
  ["an old value during an update", [set("text"), read(9, "text", [1])], []],
  ["a superseded version", [set(FACT), read(11, FACT, [1])], ["wrong version"]],
  ["two versions", [set(FACT), read(11, FACT, [2, 1])], ["wrong version"]],
  ["a note after its erasure", [stored, erased, searched(31, ["a"])], ["revived"]],
  ["a note during its erasure", [stored, erased, searched(29, ["a"])], []],
  ["a note that the tenant never had", [searched(0, ["b"])], ["foreign"]],
  ["a note twice", [stored, searched(11, ["a", "a"])], ["duplicated"]],
  ["a miss of another process's write within a second", [stored, searched(1000, [])], []],
  ["a later miss", [stored, searched(1011, [])], ["missed"]],
  ["a miss of the process's own write", [stored, searched(11, [], 0)], ["missed"]],
])("judges %s", ([, calls, violations]) => {
  expect(judge(calls).violations).toEqual(violations);
});
