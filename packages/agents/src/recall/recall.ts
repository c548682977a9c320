import type { CaseMemoryStore, Memory } from "@casemem/core";
import { Wording } from "@casemem/core/internal";
import { asQuestion, splitText } from "../text.js";
import { choose } from "./choose.js";
import { Draft, type Layout } from "./draft.js";
import { find } from "./find.js";
import { follow } from "./follow.js";
import { kindOf, roleOf, shownText } from "./memories.js";
import { LONGEST_PASSAGE, passagesOf } from "./passages.js";
import type { RecallRequest } from "./request.js";

/** Passages are rated by this much of a long message. */
const RATED_BY = 2000;

/** Refuses what the request already holds, and what its options rule out. */
function wantedBy({
  own,
  message,
  isMessageSaved,
  earlier,
  kinds,
}: RecallRequest): (memory: Memory) => boolean {
  const messages = isMessageSaved ? [...earlier, { role: "user", text: message }] : earlier;
  const held = new Set(
    messages.flatMap(({ role, text }) => splitText(text).map((part) => role + part.trim())),
  );
  return (memory) => {
    const isOwn = own.entityIds.includes(memory.entityId) && memory.domain === own.domain;
    return (
      (!isOwn || own.caseId === undefined || memory.caseId === own.caseId) &&
      (held.size === 0 || !held.has(roleOf(memory) + memory.text.trim())) &&
      (kinds?.some((kind) => kind === kindOf(memory)) ?? true)
    );
  };
}

/** Builds the prompt for a message. Every integration, MCP and `explain` come through here. */
export async function recall(store: CaseMemoryStore, request: RecallRequest, layout: Layout): Promise<Draft> {
  const { message, language, maxChars, own } = request;
  const isWanted = wantedBy(request);
  const asked = new Wording(asQuestion(message, RATED_BY), { language });
  const found = await find(store, request, asked, isWanted);
  // A short question may not show its language, and the memories that it matches do.
  const wording = new Wording(asQuestion(found.question, RATED_BY), {
    language,
    among: found.matches.slice(0, 5).map(({ text }) => text),
  });
  const material = await follow(store, found, wording, isWanted);
  const draft = new Draft(layout, maxChars, material.history, own);
  choose(draft, material, request, wording);
  return draft;
}

/** The newest memories, for a request with no question. Each gets a passage in turn, from its start. */
export async function listNewest(
  store: CaseMemoryStore,
  { own, topK, maxChars }: Pick<RecallRequest, "own" | "topK" | "maxChars">,
  layout: Layout,
): Promise<Draft> {
  const newest = await store.query({ ...own, limit: topK });
  const found = { matches: newest, hasMatched: false, memories: newest };
  const { history, matches } = await follow(store, found, new Wording(""), () => true);
  const draft = new Draft(layout, maxChars, history, own);
  const longest = Math.min(LONGEST_PASSAGE, Math.floor(maxChars / topK / 2));
  const picks = matches.flatMap((memory, rank) =>
    passagesOf(shownText(memory).slice(0, maxChars + longest), longest).map((passage) => ({
      memory,
      passage,
      rank,
    })),
  );
  for (const { memory, passage, rank } of picks.sort((a, b) => a.passage.place - b.passage.place))
    if (!draft.add({ memory, passages: [passage], rank, score: 0 })) break;
  return draft;
}
