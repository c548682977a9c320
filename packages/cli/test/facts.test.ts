import { expect, test } from "vitest";
import { memory, SCOPE, workspace } from "./support.js";

const textsOf = (memories) => memories.map(({ text }) => text);

test("a fact is corrected, recalled as it is and as it was, and erased in every version", async () => {
  const { run, json, seed, texts } = workspace();
  await seed(
    memory("alice", "I live in Lyon", { memoryId: "home", createdAt: new Date("2024-03-01T23:30:00Z") }),
    memory("alice", "My dentist is in Graz"),
  );
  await json(`remember ${SCOPE} --fact home`, { more: ["I moved to Porto"] });
  const [now, then, misspelt, history] = await Promise.all([
    json(`recall live ${SCOPE}`),
    json(`recall live ${SCOPE} --as-of 2024-06-01`),
    json(`recall dentsit ${SCOPE}`),
    run(`recall ${SCOPE} --fact home --history --time-zone Asia/Tokyo`),
  ]);
  expect([now, then, misspelt].map(textsOf)).toEqual([
    ["I moved to Porto"],
    ["I live in Lyon"],
    ["My dentist is in Graz"],
  ]);
  expect(history.stdout).toMatch(
    /^CREATED \(Asia\/Tokyo\) +SUPERSEDED +FACT.*\n.*Porto\n2024-03-02 08:30 +\d{4}-.*Lyon\n$/,
  );

  expect((await run(`erase ${SCOPE} --fact home --case c --yes`)).code).toBe(2);
  expect(await json(`erase ${SCOPE} --fact home --yes`)).toMatchObject({
    erased: 2,
    receipt: { kind: "eraseFact" },
  });
  expect(await texts()).toEqual(["My dentist is in Graz"]);
});
