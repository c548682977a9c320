import { decorateStore, LIMITS, type Memory, MemoryError, type MemoryStore } from "@casemem/core";
import { factOf, type QuestionReading, readQuestion, Wording } from "@casemem/core/internal";
import { type AgentMemoryOptions, layoutIn } from "./agent-memory.js";
import { standsOn } from "./facts/grounds.js";
import type { Draft } from "./recall/draft.js";
import { copyKey, isBareReply } from "./recall/memories.js";
import { isTimeZone, TIME_ZONE_RULE } from "./recall/options.js";
import { recall } from "./recall/recall.js";
import { DEFAULTS, type RecallRequest } from "./recall/request.js";
import { findById, queryByMessage } from "./stores.js";
import { asQuestion } from "./text.js";

export interface ExplainRequest extends Pick<AgentMemoryOptions, "topK" | "maxChars" | "profile"> {
  tenantId: string;
  entityId: string;
  domain: string;
  question: string;
  /** Only this thread, as with `acrossThreads: false`. */
  caseId?: string;
  timeZone?: string;
  asOf?: Date;
  /** The memory to give a verdict on. */
  memoryId?: string;
}

export const REASONS = [
  "recalled",
  "not-found",
  "other-domain",
  "other-thread",
  "expired",
  "restricted",
  "created-later",
  "superseded",
  "no-shared-word",
  "redundant",
  "ranked-too-low",
  "cut-by-budget",
] as const;

export interface Verdict {
  reason: (typeof REASONS)[number];
  /** The reason in words, with its remedy. */
  detail: string;
  memory?: Memory;
}

export interface RecallExplanation {
  reading: QuestionReading;
  /** The best matches, with their explanations. */
  hits: Memory[];
  prompt: string;
  /** The ids of the memories in the prompt. Not all are hits: a message brings its reply. */
  inPrompt: string[];
  verdict?: Verdict;
}

/** Beyond `topK`, to show what just missed. */
const MORE_HITS = 8;

type Finding = [reason: Verdict["reason"], detail: string];

const day = (time: Date): string => time.toISOString().slice(0, 10);

/** Why no question at all would recall the memory, if that is so. */
async function outOfReach(
  store: MemoryStore,
  { own }: RecallRequest,
  asOf: Date | undefined,
  memory: Memory,
): Promise<Finding | undefined> {
  const { tenantId, entityId, memoryId, domain, caseId, sourceId, createdAt, expiresAt } = memory;
  if (domain !== own.domain)
    return ["other-domain", `It is in the domain "${domain}", and the agent recalls from "${own.domain}".`];
  if (own.caseId !== undefined && caseId !== own.caseId) {
    const thread = caseId === undefined ? "no thread" : `the thread "${caseId}"`;
    return ["other-thread", `It is in ${thread}, and the agent recalls only from "${own.caseId}".`];
  }
  // The store's clock decides.
  if (expiresAt && !(await findById(store, { tenantId, entityId, memoryId })))
    return [
      "expired",
      `It expired on ${day(expiresAt)}, and nothing expired is ever recalled. It stays in the store until a purge.`,
    ];
  const forUse = { tenantId, entityId, memoryId, withoutRestricted: true };
  if (store.capabilities.has("restriction") && !(await findById(store, forUse)))
    return ["restricted", "A restriction covers it, so it is kept and not used until that is released."];
  if (asOf && createdAt > asOf)
    return ["created-later", `It was created on ${day(createdAt)}, after the time that was asked about.`];
  const source = sourceId && (await findById(store, { tenantId, entityId, memoryId: sourceId }));
  if (source && !standsOn(memory, source, new Wording(source.text)))
    return ["superseded", `The words that it rests on were edited out of its source, "${sourceId}".`];
  if (!store.capabilities.has("history")) return undefined;
  const [current] = await store.query({ ...own, caseId: undefined, factId: factOf(memory), limit: 1 });
  if (!current || current.memoryId === memoryId) return undefined;
  return ["superseded", `A version from ${day(current.createdAt)} took its place: "${current.memoryId}".`];
}

async function adviceOnMeaning(
  store: MemoryStore,
  { tenantId, entityId, memoryId }: Memory,
): Promise<string> {
  if (!store.capabilities.has("semantic-search"))
    return "An embedder finds memories by meaning, and the profile holds facts whatever the question.";
  const stored = await findById(store, { tenantId, entityId, memoryId, includeEmbeddings: true });
  return stored?.embedding
    ? `Nor is it close in meaning. If the store's embedder is no longer "${stored.embedding.id}", run casemem reembed.`
    : "It has no vector, so the embedder cannot find it by meaning. Run casemem reembed.";
}

/** Why this question left out a memory that is within its reach. */
async function passedOver(
  store: MemoryStore,
  request: RecallRequest,
  draft: Draft,
  memory: Memory,
): Promise<Finding> {
  const { own, message: question, timeZone, topK, maxChars } = request;
  if (isBareReply(memory)) return ["redundant", "It is a bare acknowledgement, which is not worth a line."];
  const saysTheSame = (other: Memory): boolean => copyKey(other) === copyKey(memory);
  if (draft.memories.some(saysTheSame))
    return ["redundant", "The prompt has another memory that says the same."];
  const unbounded = { ...request, maxChars: Infinity, profile: false };
  const chosen = (await recall(store, unbounded, layoutIn(timeZone))).memories;
  if (chosen.some(saysTheSame))
    return ["cut-by-budget", `It was chosen, but found no room in ${maxChars} characters. Raise maxChars.`];

  const query = { ...own, question, timeZone, limit: LIMITS.limit };
  const ranked = await queryByMessage(store, query);
  const rank = ranked.findIndex(({ memoryId }) => memoryId === memory.memoryId) + 1;
  const isBeyond =
    rank === 0 &&
    ranked.length === LIMITS.limit &&
    (await queryByMessage(store, { ...query, factId: factOf(memory) })).length > 0;
  if (rank === 0 && !isBeyond) {
    const remedy = await adviceOnMeaning(store, memory);
    return ["no-shared-word", `It shares no searched word with the question. ${remedy}`];
  }
  // With room to spare, a good match is passed over for one reason alone.
  if (!isBeyond && rank <= topK && chosen.length < topK)
    return ["redundant", "Its question was asked again and again, and two answers to it are shown at most."];
  const place = isBeyond ? `below the first ${LIMITS.limit} matches` : `match number ${rank}`;
  return [
    "ranked-too-low",
    `It is ${place}. Better matches, their exchanges and later statements came first, and topK is ${topK}.`,
  ];
}

async function verdictOn(
  store: MemoryStore,
  request: RecallRequest,
  draft: Draft,
  { tenantId, entityId, memoryId, asOf }: ExplainRequest & { memoryId: string },
): Promise<Verdict> {
  const memory = await findById(store, { tenantId, entityId, memoryId, includeExpired: true });
  if (!memory) {
    const detail =
      "It was erased or never stored, is another entity's, or is in a domain that the key cannot read.";
    return { reason: "not-found", detail };
  }
  const line = draft.items.find(({ source }) => source === memoryId);
  const [reason, detail]: Finding = line
    ? ["recalled", `It is in the prompt${line.text === memory.text ? "" : ", shortened to fit"}.`]
    : ((await outOfReach(store, request, asOf, memory)) ?? (await passedOver(store, request, draft, memory)));
  return { reason, detail, memory };
}

/**
 * Recalls by the path that `agentMemory` takes, and says how it went. It only reads.
 * `language` must be the store's, since a store does not tell it.
 */
export async function explainRecall(
  given: MemoryStore,
  asked: ExplainRequest,
  language?: string,
): Promise<RecallExplanation> {
  const { tenantId, entityId, domain, caseId, question, timeZone, asOf, memoryId } = asked;
  const { topK = DEFAULTS.topK, maxChars = DEFAULTS.maxChars, profile } = asked;
  if (timeZone !== undefined && !isTimeZone(timeZone))
    throw new MemoryError("INVALID_INPUT", `${TIME_ZONE_RULE}.`);
  const store = asOf
    ? decorateStore(given, {
        query: (query) => given.query({ ...query, asOf }),
        search: (search) => given.search({ ...search, asOf }),
      })
    : given;
  const own = { tenantId, entityIds: [entityId], domain, caseId };
  const request: RecallRequest = {
    ...{ own, included: [], threadId: caseId, message: question, earlier: [] },
    ...{ topK, maxChars, profile, timeZone, minScore: DEFAULTS.minScore },
  };
  const draft = await recall(store, request, layoutIn(timeZone));
  const limit = Math.min(topK + MORE_HITS, LIMITS.limit);
  return {
    hits: await queryByMessage(store, { ...own, question, timeZone, limit, explain: true }),
    reading: await readQuestion(asQuestion(question), { language, asOf, timeZone }),
    prompt: draft.toString(),
    inPrompt: draft.items.map(({ source }) => source),
    verdict:
      memoryId === undefined ? undefined : await verdictOn(store, request, draft, { ...asked, memoryId }),
  };
}
