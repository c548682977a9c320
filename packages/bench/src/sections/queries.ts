import { TENANT } from "../corpus.js";
import { miniSearchOver } from "../peers/minisearch.js";
import { cost, figure, note, printTable, sizeName, speedUp } from "../report.js";
import { ask, fill, IN_PROCESS, onEach, open, type Rig } from "../rigs.js";
import { questionAt, type Settings, tunedBackends } from "../settings.js";
import { interleave, only } from "../timing.js";

const WARM_TARGETS: Record<string, number> = { inmem: 25, sqlite: 7, postgres: 3, redis: 50 };
const LOOSE_TARGETS: Record<string, number> = { ...WARM_TARGETS, sqlite: 4 };
const COLD_TARGET = 3;
const AFTER_WRITE_TARGET = 2;
/** Targets hold from this size. */
const SMALLEST_JUDGED = 10_000;

type Cells = Record<"warm" | "loose" | "cold" | "afterWrite" | "afterErase" | "paged", string>;

async function measure({ name, url, store, peer }: Rig, size: number, settings: Settings): Promise<Cells> {
  note(`queries: ${name}, ${sizeName(size)}`);
  const entityId = `scope${size}`;
  const memories = settings.corpus.memories(entityId, size);
  await fill(store, memories);
  const searcher = await peer.searcher(memories);
  const judged = size >= SMALLEST_JUDGED;
  const query = (round: number): Promise<unknown> => ask(store, entityId, questionAt(settings, round));
  const loose = (round: number): Promise<unknown> =>
    ask(store, entityId, questionAt(settings, round), "loose");
  for (let round = 0; round < 1_000; round++) await (round % 2 === 0 ? query : loose)(round);

  const warm = await interleave(
    { ours: query, loose, peer: (round) => searcher.search(questionAt(settings, round)) },
    { rounds: size > 50_000 ? 100 : 400, block: 20, warmUp: 20 },
  );

  const coldTimes = async (): Promise<Record<"ours" | "peer", number>> =>
    interleave(
      {
        async ours(round) {
          await using fresh = await open(url, IN_PROCESS);
          await ask(fresh, "nobody", "connect");
          return await only(() => ask(fresh, entityId, questionAt(settings, round)));
        },
        peer: async (round) => miniSearchOver(await searcher.fetchAll())(questionAt(settings, round)),
      },
      { rounds: size > 50_000 ? 5 : 11, warmUp: 1 },
    );
  const cold = name === "inmem" ? undefined : await coldTimes();

  const added: string[] = [];
  const changed = await interleave(
    {
      warm: query,
      async afterWrite(round) {
        added.push(...(await store.storeAll(settings.corpus.memories(entityId, 1, size + round))));
        return only(() => query(round));
      },
      async afterErase(round) {
        await store.eraseById(added.pop() as string, entityId, TENANT);
        return only(() => query(round));
      },
      chronological: () => ask(store, entityId),
      scan: () => store.scan({ tenantId: TENANT, entityId }),
    },
    { rounds: 200, block: 20, warmUp: 20 },
  );
  return {
    warm: speedUp(warm.ours, warm.peer, judged ? WARM_TARGETS[name] : 0),
    loose: speedUp(warm.loose, warm.peer, judged ? LOOSE_TARGETS[name] : 0),
    cold: cold ? speedUp(cold.ours, cold.peer, judged ? COLD_TARGET : 0) : "",
    afterWrite: cost(changed.afterWrite, changed.warm, judged ? AFTER_WRITE_TARGET : Infinity),
    afterErase: cost(changed.afterErase, changed.warm),
    paged: `${figure(changed.chronological)} / ${figure(changed.scan)}`,
  };
}

export async function queries(settings: Settings): Promise<void> {
  const results = await onEach(tunedBackends(settings), async (rig) => {
    const bySize: Cells[] = [];
    for (const size of settings.sizes) bySize.push(await measure(rig, size, settings));
    return {
      name: rig.name,
      peer: rig.peer.name,
      column: (kind: keyof Cells) => bySize.map((cells) => cells[kind]),
    };
  });
  const sizes = settings.sizes.map(sizeName);
  printTable(
    "Queries: times faster than the peer (ours / peer, ms)",
    ["Ours", "Peer", "Target", ...sizes],
    results.flatMap(({ name, peer, column }) => [
      [`${name}, warm`, peer, `${WARM_TARGETS[name]}×`, ...column("warm")],
      [`${name}, warm and loose`, peer, `${LOOSE_TARGETS[name]}×`, ...column("loose")],
      ...(name === "inmem"
        ? []
        : [[`${name}, cold`, "fetch, then MiniSearch", `${COLD_TARGET}×`, ...column("cold")]]),
    ]),
  );
  printTable(
    "A query right after a change: times a warm query (after / warm, ms)",
    ["Backend", "After", "Target", ...sizes],
    results.flatMap(({ name, column }) => [
      [name, "a new memory", `${AFTER_WRITE_TARGET}×`, ...column("afterWrite")],
      [name, "an erasure by id", "", ...column("afterErase")],
    ]),
  );
  printTable(
    "Paged reads: newest 10 / scan of 100 (ms)",
    ["Backend", ...sizes],
    results.map(({ name, column }) => [name, ...column("paged")]),
  );
}
