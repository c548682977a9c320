import { expect, test } from "vitest";
import { memory, SCOPE, workspace } from "./support.js";

test("explain shows the reading, the prompt and why a memory was left out", async () => {
  const { run, json, seed } = workspace();
  await seed(
    memory("alice", "I live in Lyon", { memoryId: "home", createdAt: new Date("2024-03-01") }),
    memory("alice", "I moved to Porto", { factId: "home", createdAt: new Date("2024-09-01") }),
  );
  const [now, then] = await Promise.all([
    run(`explain ${SCOPE} --memory home`, { more: ["Where do I live?"] }),
    json(`explain live ${SCOPE} --memory home --as-of 2024-06-01`),
  ]);
  expect(now.stdout).toMatch(/searched +live\n +ignored +where, do, i\n/);
  expect(now.stdout).toMatch(/note: "I moved to Porto"\nVerdict: superseded\n +A version from 2024-09-01/);
  expect(then).toMatchObject({ inPrompt: ["home"], verdict: { reason: "recalled" } });
});
