import { memorySession } from "@casemem/agents/openai-agents";
import { Agent, MemorySession, run, setTracingDisabled, tool } from "@openai/agents-core";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents-core/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { adminStore, FACT, SCOPE, texts } from "./support.js";

setTracingDisabled(true);
const CALL = functionCall("pay", {}, { callId: "c1" });
const pay = tool({ name: "pay", description: "Pays", parameters: z.object({}), execute: async () => "paid" });
const kinds = (items) => items.map((item) => item.role ?? item.type);

describe.each([false, true])("a guardrail that trips after a tool ran, with stream: %s", (stream) => {
  /** The transcript after the trip, and after the run is resumed and passes. */
  async function tripThenPass(session, asking, afterTrip?) {
    let tripwireTriggered = true;
    const agent = new Agent({
      name: "test",
      model: new ScriptedModel([asking, [assistantMessage("Paid.")]]),
      tools: [pay],
      outputGuardrails: [{ name: "check", execute: async () => ({ tripwireTriggered, outputInfo: {} }) }],
    });
    const options = { session, stream, callModelInputFilter: session.recallFilter };
    const say = async (input) => (await run(agent, input, options)).completed;
    const error = await say(FACT).catch((caught) => caught);
    expect(error.name).toBe("OutputGuardrailTripwireTriggered");
    const blocked = await session.getItems();
    await afterTrip?.();
    tripwireTriggered = false;
    await say(error.state);
    return [blocked, await session.getItems()];
  }

  test.each([
    ["alone", [CALL]],
    ["after text", [assistantMessage("One moment."), CALL]],
  ])("keeps a call made %s, as the framework's own session does", async (_name, asking) => {
    const store = adminStore();
    const ours = await tripThenPass(memorySession(store, { scope: SCOPE }), asking, async () =>
      expect(await texts(store)).toEqual([FACT]),
    );
    expect(kinds(ours[0])).toEqual(["user", "function_call", "function_call_result"]);
    expect(ours).toEqual(await tripThenPass(new MemorySession(), asking));
    expect(await texts(store)).toEqual([FACT, "Paid."]);
  });
});

test("a transaction is applied once, and one that does not fit changes nothing", async () => {
  const store = adminStore();
  const apply = (operationId, transaction) =>
    memorySession(store, { scope: SCOPE }).applyHistoryTransaction({ operationId, transaction });
  const [a, b, c] = ["a", "b", "c"].map((content) => ({ role: "user", content }));
  const append = { type: "append_items", items: [a, b] };
  const replace = { type: "replace_suffix", expectedSuffix: [b], replacement: [c, b] };
  await apply("1", append);
  await apply("1", append);
  await apply("2", replace);
  await apply("2", replace);
  await expect(apply("2", append)).rejects.toMatchObject({ code: "CONFLICT" });
  await expect(apply("3", { ...replace, expectedSuffix: [a] })).rejects.toMatchObject({ code: "CONFLICT" });
  expect(await memorySession(store, { scope: SCOPE }).getItems()).toEqual([a, c, b]);
});
