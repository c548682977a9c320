/** No statement bears on any question. */
const QUESTIONS = [
  "Which plan am I on?",
  "What is my cat called?",
  "When does the train to Leeds leave?",
  "How do I reset my password?",
  "Who won the match on Saturday?",
  "What did the doctor prescribe?",
  "Can you suggest a novel for the holidays?",
  "Why did the build fail?",
  "Where did I park?",
  "How much was the deposit for the flat?",
  "What language is my daughter learning?",
  "Is it going to snow tonight?",
];
const STATEMENTS = [
  "I bake sourdough bread with rye flour.",
  "The violin needs new strings before the concert.",
  "We painted the fence green.",
  "My grandfather was a fisherman in Norway.",
  "Copper conducts heat better than steel does.",
  "Thanks, the blue jacket fits perfectly.",
  "The tomatoes in our greenhouse are finally ripe.",
  "I have taken up pottery, and made two bowls so far.",
  "The council voted to close the old bridge.",
  "Please send the slides to Priya in marketing.",
  "Bees find their way by the position of the sun.",
  "I prefer tea to coffee, with no sugar.",
];
/** In standard deviations above the mean. With this, the default model gets about the value that was measured for it. */
const MARGIN = 3;

/**
 * A cosine that unrelated texts seldom reach under a model. Models differ too much for one value to serve: some put
 * such texts near 0, and others above 0.7. `embed` must give vectors of length one.
 */
export async function measureThreshold(
  embed: (texts: string[], purpose: "query" | "document") => Promise<Float32Array[]>,
): Promise<number> {
  const [questions, statements] = [await embed(QUESTIONS, "query"), await embed(STATEMENTS, "document")];
  const cosines = questions.flatMap((a) =>
    statements.map((b) => a.reduce((sum, value, i) => sum + value * (b[i] as number), 0)),
  );
  const meanOf = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
  const mean = meanOf(cosines);
  const deviation = Math.sqrt(meanOf(cosines.map((cosine) => (cosine - mean) ** 2)));
  return Math.min(1, Math.round(100 * (mean + MARGIN * deviation)) / 100);
}
