import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { realCorpus, syntheticCorpus } from "./corpus.js";
import { readDataSets } from "./dataset.js";
import { cachedModel } from "./model.js";
import { note } from "./report.js";
import { BACKENDS } from "./rigs.js";
import { batchErasure, transfer } from "./sections/admin.js";
import { casework } from "./sections/casework.js";
import { fence } from "./sections/fence.js";
import { firstQuestion } from "./sections/first-question.js";
import { largeTenants, mixedTenant } from "./sections/large.js";
import { largeInput } from "./sections/large-input.js";
import { ledger } from "./sections/ledger.js";
import { memory } from "./sections/memory.js";
import { neighbours } from "./sections/neighbours.js";
import { oversight } from "./sections/oversight.js";
import { prompts } from "./sections/prompts.js";
import { quality } from "./sections/quality.js";
import { queries } from "./sections/queries.js";
import { recalls } from "./sections/recalls.js";
import { replicas } from "./sections/replicas.js";
import { sealedStores } from "./sections/sealing.js";
import { server } from "./sections/server.js";
import { smallScopes } from "./sections/small-scopes.js";
import { startup } from "./sections/startup.js";
import { vectors } from "./sections/vectors.js";
import { writes } from "./sections/writes.js";
import type { Settings } from "./settings.js";

const SECTIONS = {
  quality,
  prompts,
  first: firstQuestion,
  recalls,
  queries,
  vectors,
  writes,
  casework,
  large: largeTenants,
  mixed: mixedTenant,
  scopes: smallScopes,
  memory,
  input: largeInput,
  erasure: batchErasure,
  ledger,
  oversight,
  fence,
  sealing: sealedStores,
  transfer,
  server,
  neighbours,
  replicas,
  startup,
};

const USAGE = `Usage: npm run bench -- [DATA_FOLDER...] [--only SECTIONS] [--backends NAMES] [--sizes NUMBERS] [--users NUMBER] [--chart FILE.svg] [--baseline CHECKOUT] [--chat FILE.json]... [--between SET/SCOPE]... [--values FILE.jsonl]... [--model CACHE_FOLDER]
Sections: ${Object.keys(SECTIONS)}
Backends: ${BACKENDS}`;

function chosen<Name extends string>(list: string | undefined, known: readonly Name[]): Name[] {
  const names = list?.split(",") ?? known;
  const unknown = names.find((name) => !known.includes(name as Name));
  if (unknown !== undefined) throw new Error(`"${unknown}" is not one of ${known.join(", ")}.`);
  return [...names] as Name[];
}

async function readArguments(): Promise<{ settings: Settings; sections: (keyof typeof SECTIONS)[] }> {
  const text = { type: "string" } as const;
  const texts = { ...text, multiple: true } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: text,
      backends: text,
      sizes: text,
      users: text,
      chart: text,
      baseline: text,
      chat: texts,
      between: texts,
      values: texts,
      model: text,
    },
  });
  const dataSets = positionals.flatMap(readDataSets);
  const sizes = values.sizes?.split(",").map(Number) ?? [1_000, 10_000, 100_000];
  if (!sizes.every((size) => Number.isInteger(size) && size > 0))
    throw new Error("--sizes takes positive whole numbers.");
  const users = Number(values.users ?? 100_000);
  if (!(Number.isInteger(users) && users >= 100)) throw new Error("--users takes a whole number from 100.");
  const corpus = dataSets[0] ? realCorpus(dataSets[0].scopes) : syntheticCorpus();
  return {
    settings: {
      dataSets,
      corpus,
      sizes,
      users,
      backends: chosen(values.backends, BACKENDS),
      chart: values.chart,
      baseline: values.baseline,
      chats: values.chat ?? [],
      between: values.between ?? [],
      values: values.values ?? [],
      model: values.model === undefined ? undefined : await cachedModel(values.model),
    },
    sections: chosen(values.only, Object.keys(SECTIONS) as (keyof typeof SECTIONS)[]),
  };
}

let run: Awaited<ReturnType<typeof readArguments>>;
try {
  run = await readArguments();
} catch (error) {
  note(`${(error as Error).message}\n${USAGE}`);
  process.exit(2);
}
const text = `speed on ${run.settings.dataSets[0]?.name ?? "synthetic text"}`;
console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 1024 ** 3)} GiB, Node ${process.version}, ${text}\n`,
);
for (const section of run.sections) await SECTIONS[section](run.settings);
