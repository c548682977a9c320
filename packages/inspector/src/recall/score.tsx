import type { JSX } from "preact";

/** Each step of the ranker in plain words, with the colour of its family. Any other shows under its own name. */
const PARTS: Record<string, [label: string, family: string]> = {
  terms: ["shared words", "words"],
  neighbours: ["nearby turns", "context"],
  case: ["its case", "context"],
  agreement: ["like the best", "context"],
  date: ["its date", "time"],
  period: ["its period", "time"],
  spread: ["the best of its conversation", "context"],
  earlierVersion: ["an earlier version", "time"],
  similarity: ["meaning", "meaning"],
  speaker: ["the speaker", "form"],
  role: ["who said it", "form"],
  stance: ["tells or asks", "form"],
  answerKind: ["kind of answer", "form"],
  novelty: ["new words", "form"],
};

export const gainOf = (parts: Record<string, number>): number =>
  Object.values(parts).reduce((sum, value) => sum + Math.max(0, value), 0);

/** What adds is drawn end to end, out of `scale`. What takes away is hatched over the end of that. */
export function Score(props: { score: number; parts: Record<string, number>; scale: number }): JSX.Element {
  const { score, parts, scale } = props;
  const share = (value: number): string => `${(100 * value) / scale}%`;
  const steps = Object.entries(parts).map(([name, value]) => {
    const [label, family] = PARTS[name] ?? [name, "form"];
    return { name, value, label, family: value < 0 ? "loss" : family };
  });
  return (
    <div class="score">
      <strong>{score.toFixed(2)}</strong>
      <div class="bar" aria-hidden="true">
        {steps.map(
          ({ name, value, family }) =>
            value > 0 && <span key={name} class={family} style={{ width: share(value) }} />,
        )}
        <span class="loss" style={{ left: share(score), width: share(gainOf(parts) - score) }} />
      </div>
      <ul aria-label="Parts of the score">
        {steps
          .filter(({ value }) => Math.abs(value) >= 0.005)
          .map(({ name, value, label, family }) => (
            <li key={name} title={name}>
              <span class={family} /> {label} {value < 0 ? "−" : "+"}
              {Math.abs(value).toFixed(2)}
            </li>
          ))}
      </ul>
    </div>
  );
}
