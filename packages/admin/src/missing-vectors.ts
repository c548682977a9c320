import { type CaseMemoryStore, type Finding, scanPages } from "@casemem/core";

/** With no embedder in view, a store whose first memories all lack a vector is taken to have no use for one. */
const SAMPLE = 1_000;
const TENANTS_NAMED = 5;

/** How many memories each embedder id has, where `undefined` stands for none. */
type Tally = Map<string | undefined, number>;

const add = (tally: Tally, id: string | undefined): Tally => tally.set(id, (tally.get(id) ?? 0) + 1);
const sumOf = (tally: Tally): number => [...tally.values()].reduce((sum, count) => sum + count, 0);

/** Reports the memories that lack a vector from `embedderId`, or else from the embedder that most of them have. */
export async function missingVectors(
  store: CaseMemoryStore,
  embedderId: string | undefined,
): Promise<Finding[]> {
  // With `explain`, the ranking is core's, and so are the vectors.
  if (!(["explain", "scan", "list"] as const).every((name) => store.capabilities.has(name))) return [];
  const whole: Tally = new Map();
  const tenants = new Map<string, Tally>();
  for (const tenantId of await store.listTenants()) {
    const tally: Tally = new Map();
    tenants.set(tenantId, tally);
    for await (const page of scanPages(store, { tenantId, includeEmbeddings: true })) {
      for (const { embedding } of page) for (const each of [tally, whole]) add(each, embedding?.id);
      if (embedderId === undefined && whole.size === 1 && (whole.get(undefined) ?? 0) >= SAMPLE) return [];
    }
  }
  const [commonest] = [...whole].filter(([id]) => id !== undefined).sort(([, a], [, b]) => b - a);
  const wanted = embedderId ?? commonest?.[0];
  const lackingIn = (tally: Tally): number => sumOf(tally) - (tally.get(wanted) ?? 0);
  if (wanted === undefined || lackingIn(whole) === 0) return [];
  const names = [...tenants].filter(([, tally]) => lackingIn(tally) > 0).map(([id]) => JSON.stringify(id));
  const more = names.length > TENANTS_NAMED ? ` and ${names.length - TENANTS_NAMED} more` : "";
  return [
    {
      severity: "warning",
      problem: `Memories that lack a vector from the embedder ${JSON.stringify(wanted)} are found only by their words: ${lackingIn(whole)} of ${sumOf(whole)}.`,
      remedy: `With that embedder, run casemem reembed or call store.reembed for the tenants ${names.slice(0, TENANTS_NAMED).join(", ")}${more}.`,
    },
  ];
}
