import {
  eraseWithReceipt,
  type Ledger,
  openLedger,
  recordErasures,
  rectifyMemory,
  redactMentions,
} from "@casemem/admin";
import { storeRevocation } from "@casemem/admin/internal";
import { type CaseMemoryStore, type Erasure, isMemoryError, isTargeted, type Memory } from "@casemem/core";
import { addHook, storeRecordOf } from "@casemem/core/internal";
import type { Random } from "./random.js";

export const PEOPLE: string[] = ["ann", "bob", "cy"];
export const NAME = "Quill";
export const LEDGER_KEY = "a key that is only for tests";

/**
 * What a history has done, learnt from its calls and from the store, and never from the ledger. A memory keeps its
 * `life` through edits, and each of its texts starts with a word of its own.
 */
export class Past {
  /** Lives that an erasure ended, and texts that were redacted or rectified. Each says whether the job was told so. */
  readonly erased: Map<unknown, boolean> = new Map();
  readonly redacted: Map<string, boolean> = new Map();
  readonly rectified: Map<string, boolean> = new Map();
  /** Lives that a replay may end though no job did: a killed one was about to, or the text was rectified. */
  readonly doomed: Set<unknown> = new Set();
  readonly corrected: Set<unknown> = new Set();
  /** The very texts that rectifications replaced. */
  readonly wrongTexts: Set<string> = new Set();
  /** Entities that an erasure named whole, and those that lost a memory to any erasure. */
  readonly wiped: Set<string> = new Set();
  readonly bereft: Set<string> = new Set();
  /** Holds whose last call was killed, by entity and id. */
  readonly doubtfulHolds: Set<string> = new Set();
  readonly revoked: string[] = [];
  readonly texts: Map<unknown, string[]> = new Map();
  kills = 0;
}

export const wordOf = ({ text }: Memory): string => text.split(" ")[0] as string;

export async function memoriesIn(store: CaseMemoryStore, tenantId: string): Promise<Memory[]> {
  return (await store.scan({ tenantId, includeExpired: true, limit: 1000 })).memories;
}

/** One job's view. Its clock may be wrong, and it may die before any change of the store, the mark or the ledger. */
interface Job {
  store: CaseMemoryStore;
  ledger: Ledger;
  clock(): Date;
  step: number;
  tenantId: string;
  random: Random;
  past: Past;
  before: Memory[];
}

/** Makes a call, and resolves to what is then to be noted. That is told the store's memories, and whether the job lived. */
type Action = (
  job: Job,
) => { call: Promise<unknown>; note?(after: Memory[], lived: boolean): void } | undefined;

const pick = <T>(random: Random, items: readonly T[]): T => items[random(items.length)] as T;
const placeOf = ({ tenantId, random }: Job) => ({ tenantId, entityId: pick(random, PEOPLE) });
const lifeOf = (memory: Memory): unknown => memory.attributes.life;

function mark(map: Map<unknown, boolean>, keys: unknown[], lived: boolean): void {
  for (const key of keys) map.set(key, lived || map.get(key) === true);
}

const write: Action = (job) => {
  const { store, random, step, before, past } = job;
  const place = { ...placeOf(job), memoryId: `m${random(4)}` };
  const old = before.find(
    ({ entityId, memoryId }) => entityId === place.entityId && memoryId === place.memoryId,
  );
  const life = old ? (lifeOf(old) as number) : step;
  past.texts.set(life, [...(past.texts.get(life) ?? []), `w${step}`]);
  const input = {
    ...{ ...place, domain: old?.domain ?? pick(random, ["chat", "crm"]), attributes: { life } },
    text: `w${step} met ${pick(random, [NAME, "nobody"])}`,
    importance: pick(random, [0.1, 0.9]),
    expiresAt: random(4) === 0 ? new Date(1) : undefined,
  };
  return { call: store.store(input) };
};

const erasing =
  (erasureOf: (job: Job) => Erasure & { tenantId: string }): Action =>
  (job) => {
    const { store, ledger, clock, before, past } = job;
    const erasure = erasureOf(job);
    const note = (after: Memory[], lived: boolean): void => {
      const gone = before.filter((memory) => !after.some((other) => lifeOf(other) === lifeOf(memory)));
      const meant = lived ? gone : before.filter((memory) => isTargeted(erasure, memory, Date.now()));
      mark(past.erased, gone.map(lifeOf), lived);
      for (const memory of meant) past.doomed.add(lifeOf(memory));
      for (const { entityId } of meant) past.bereft.add(entityId);
      if (!lived || !["eraseEntity", "eraseTenant"].includes(erasure.kind) || gone.length === 0) return;
      for (const { entityId } of gone) past.wiped.add(entityId);
    };
    return { call: eraseWithReceipt(store, erasure, { ledger, clock }), note };
  };

const redact: Action = (job) => {
  const { store, ledger, clock, tenantId, before, past } = job;
  const note = (after: Memory[], lived: boolean): void => {
    for (const memory of after) {
      const had = before.some((old) => lifeOf(old) === lifeOf(memory) && old.text.includes(NAME));
      if (had && !memory.text.includes(NAME))
        mark(past.redacted, past.texts.get(lifeOf(memory)) ?? [], lived);
    }
  };
  return { call: redactMentions(store, { tenantId, terms: [NAME], except: "cy", ledger, clock }), note };
};

const rectify: Action = ({ store, ledger, clock, random, step, before, past }) => {
  if (before.length === 0) return undefined;
  const memory = pick(random, before);
  const [life, text] = [lifeOf(memory), `w${step} is right`];
  const note = (after: Memory[], lived: boolean): void => {
    const isDone = after.some((each) => each.text === text);
    if (isDone || !lived) past.doomed.add(life);
    if (!isDone) return;
    past.corrected.add(life);
    past.wrongTexts.add(memory.text);
    mark(past.rectified, past.texts.get(life) ?? [], lived);
    past.texts.get(life)?.push(`w${step}`);
  };
  const { tenantId, entityId, memoryId } = memory;
  return { call: rectifyMemory(store, { tenantId, entityId, memoryId, text, ledger, clock }), note };
};

const holding =
  (kind: "hold" | "restrict" | "release"): Action =>
  (job) => {
    const { ledger, random, past } = job;
    const store = recordErasures(job.store, { ledger });
    const ref = { ...placeOf(job), holdId: `h${random(2)}` };
    const terms = { reference: `Matter ${job.step}`, ...(random(2) === 0 && { domain: "chat" }) };
    const key = `${ref.entityId} ${ref.holdId}`;
    const call =
      kind === "release"
        ? store.releaseHold(ref)
        : store.hold({ ...ref, ...terms, restrict: kind === "restrict" });
    return {
      call: call.then(() => past.doubtfulHolds.delete(key)),
      note: (_after, lived) => lived || past.doubtfulHolds.add(key),
    };
  };

const revoke: Action = ({ store, ledger, tenantId, step, past }) => {
  const subject = `${tenantId} key ${step}`;
  const call = storeRevocation(recordErasures(store, { ledger }), { subject, at: new Date() });
  return { call, note: (_after, lived) => lived && past.revoked.push(subject) };
};

const WEIGHTED: [weight: number, Action][] = [
  [16, write],
  [2, erasing((job) => ({ kind: "eraseEntity", ...placeOf(job) }))],
  [1, erasing((job) => ({ kind: "erase", ...placeOf(job), domain: "chat" }))],
  [1, erasing((job) => ({ kind: "eraseById", ...placeOf(job), memoryId: `m${job.random(4)}` }))],
  [1, erasing(({ tenantId }) => ({ kind: "eraseTenant", tenantId }))],
  [1, erasing(({ tenantId }) => ({ kind: "purge", tenantId, expired: true }))],
  [2, erasing(({ tenantId }) => ({ kind: "purge", tenantId, importanceBelow: 0.5 }))],
  [2, redact],
  [2, rectify],
  [2, holding("hold")],
  [1, holding("restrict")],
  [4, holding("release")],
  [1, revoke],
];
const ACTIONS = WEIGHTED.flatMap(([weight, action]) => Array<Action>(weight).fill(action));
const CHANGES = [
  "store",
  "update",
  "hold",
  "releaseHold",
  "erase",
  "eraseById",
  "eraseEntity",
  "eraseTenant",
  "purge",
] as const;

type Effect = (...args: never[]) => Promise<unknown>;

/** Plays one random step. A job that dies makes no further change, which is all that a kill leaves of it. */
export async function playStep(
  store: CaseMemoryStore,
  ledgerPath: string,
  context: Pick<Job, "step" | "tenantId" | "random" | "past">,
): Promise<void> {
  const { random, tenantId, past } = context;
  let changesLeft = random(4) === 0 ? random(4) : Infinity;
  const mortal = <F extends Effect>(effect: F): F =>
    ((...args) => (changesLeft-- > 0 ? effect(...args) : Promise.reject(new Error("killed")))) as F;
  const ledger = await openLedger({ path: ledgerPath, key: LEDGER_KEY });
  const { log } = ledger as unknown as { log: { append: Effect } };
  log.append = mortal(log.append.bind(log));
  const record = storeRecordOf(store) as NonNullable<ReturnType<typeof storeRecordOf>>;
  const { change } = record;
  record.change = mortal(change);
  const dying = addHook(store, { around: (_call, next) => mortal(next)() }, CHANGES);

  const skew = pick(random, [0, 0, 60_000, -60_000]);
  const clock = () => new Date(Date.now() + skew);
  const before = await memoriesIn(store, tenantId);
  const played = pick(random, ACTIONS)({ ...context, store: dying, ledger, clock, before });
  await played?.call.catch((error) => {
    const isRefused = isMemoryError(error, "CONFLICT") || isMemoryError(error, "RESTRICTED");
    if (changesLeft >= 0 && !isRefused) throw error;
  });
  record.change = change;
  if (changesLeft < 0) past.kills++;
  played?.note?.(await memoriesIn(store, tenantId), changesLeft >= 0);
}
