import type { RecallExplanation, Verdict } from "@casemem/agents/internal";
import type { JSX } from "preact";
import type { Wire } from "../api.js";
import { counted } from "../format.js";
import { hrefOf } from "../route.js";
import { useSession } from "../session.js";
import { MemoryView } from "../ui/memory.js";
import { Badge, Card, Empty, Facts, Focused, Notice, Paged } from "../ui/parts.js";
import { gainOf, Score } from "./score.js";

type Explained = Wire<RecallExplanation>;

const TITLES: Record<Verdict["reason"], string> = {
  recalled: "Recalled",
  "not-found": "Not recalled: there is no such memory",
  "other-domain": "Not recalled: another domain",
  "other-thread": "Not recalled: another thread",
  expired: "Not recalled: expired",
  restricted: "Not recalled: restricted",
  "created-later": "Not recalled: not yet known",
  superseded: "Not recalled: superseded",
  "no-shared-word": "Not recalled: no shared word",
  redundant: "Not recalled: it adds nothing",
  "ranked-too-low": "Not recalled: ranked too low",
  "cut-by-budget": "Not recalled: cut by the budget",
};

function Reading({ reading, hits }: Explained): JSX.Element {
  const { searched, ignored, periods, lastTime } = reading;
  const { zone: timeZone = "UTC" } = useSession().route;
  const matched = new Set(hits.flatMap(({ explanation }) => explanation?.matchedTerms ?? []));
  const words = (list: string[]) =>
    list.length === 0
      ? undefined
      : list.map((word) => (
          <Badge key={word} tone={matched.has(word) ? "good" : "plain"}>
            {word}
          </Badge>
        ));
  const days = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone });
  const spans = periods
    .slice(0, 2)
    .map(({ from, to }) => days.formatRange(new Date(from), Date.parse(to) - 1));
  const time = [...spans, ...(periods.length > 2 ? ["and earlier"] : [])].join("; ");
  return (
    <Card title="How the question was read">
      <Facts
        rows={{
          Matched: words(searched.filter((word) => matched.has(word))),
          [matched.size > 0 ? "Also searched" : "Searched"]: words(
            searched.filter((word) => !matched.has(word)),
          ),
          Ignored: words(ignored),
          Time: time ? `${time} (${timeZone})` : lastTime ? "The latest case" : "None named",
        }}
      />
    </Card>
  );
}

function Matches({ hits, inPrompt }: Explained): JSX.Element {
  const { route } = useSession();
  const scale = Math.max(...hits.map(({ explanation }) => gainOf(explanation?.parts ?? {})));
  if (hits.length === 0) return <Empty>Nothing matches. Pick a memory below to learn why.</Empty>;
  return (
    <Paged name="hits" items={hits} size={10}>
      {(page) => (
        <div>
          {page.map((hit) => (
            <MemoryView
              key={hit.memoryId}
              memory={hit}
              actions={
                inPrompt.includes(hit.memoryId) ? (
                  <Badge tone="good">in the prompt</Badge>
                ) : (
                  <a href={hrefOf({ ...route, memory: hit.memoryId })}>Why left out?</a>
                )
              }
            >
              <Score score={hit.score ?? 0} parts={hit.explanation?.parts ?? {}} scale={scale} />
            </MemoryView>
          ))}
        </div>
      )}
    </Paged>
  );
}

const QUOTED = /("(?:[^"\\\n]|\\.)*")/;

/** What a line quotes has a direction of its own. */
function Prompt({ text }: { text: string }): JSX.Element {
  return (
    <pre>{text.split(QUOTED).map((piece, at) => (at % 2 === 1 ? <bdi key={at}>{piece}</bdi> : piece))}</pre>
  );
}

export function Answer(explained: Explained): JSX.Element {
  const { prompt, verdict } = explained;
  const { asOf } = useSession().route;
  return (
    <>
      {verdict && (
        <Focused>
          <Notice tone={verdict.reason === "recalled" ? "good" : "warn"} title={TITLES[verdict.reason]}>
            <p>{verdict.detail}</p>
            {verdict.memory && <MemoryView memory={verdict.memory} />}
          </Notice>
        </Focused>
      )}
      <div class="columns">
        <Card title="Matches">
          {asOf && (
            <p class="muted">
              Nothing that has expired is ever recalled, even as of a day on which it was valid.
            </p>
          )}
          <Matches {...explained} />
        </Card>
        <div class="stack">
          <Reading {...explained} />
          <Card
            title="The exact prompt"
            aside={<span class="muted">{counted(prompt.length, "character")}</span>}
          >
            {prompt === "" ? <Empty>Empty: the model is told nothing.</Empty> : <Prompt text={prompt} />}
          </Card>
        </div>
      </div>
    </>
  );
}
