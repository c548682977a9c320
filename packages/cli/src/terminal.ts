import type { JobOptions, Progress } from "@casemem/admin";

// Controls, line separators, and the marks that reorder text on screen.
const UNSAFE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
const NAMED: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const PROGRESS_EVERY_MS = 100;

let progressShown = false;
let progressAt = 0;

function escaped(character: string): string {
  return NAMED[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** The text as one line that cannot send a terminal any control code. */
export function printable(text: string): string {
  return text.replace(UNSAFE, escaped);
}

export function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join("\n");
}

export function clearProgress(): void {
  if (progressShown) process.stderr.write("\r\x1b[K");
  progressShown = false;
}

export function showProgress({ phase, done, total }: Omit<Progress, "phase"> & { phase: string }): void {
  if (!process.stderr.isTTY || performance.now() - progressAt < PROGRESS_EVERY_MS) return;
  progressAt = performance.now();
  progressShown = true;
  process.stderr.write(`\r\x1b[K${phase} ${done}${total === undefined ? "" : ` of ${total}`}`);
}

/** Writes results to standard output, a line each. */
export function print(...lines: string[]): void {
  clearProgress();
  if (lines.length > 0) process.stdout.write(`${lines.map(printable).join("\n")}\n`);
}

export function note(message: string): void {
  clearProgress();
  console.error(printable(message));
}

export function warn(message: string): void {
  note(`warning: ${message}`);
}

/** Marks the run as failed, after its result has been printed. */
export function fail(message: string): void {
  note(`error: ${message}`);
  process.exitCode = 1;
}

/** Prints the value under --json, and otherwise the lines. */
export function printResult(flags: { json?: boolean }, value: unknown, lines: string[]): void {
  // Whatever `print` escapes here is inside a JSON string, where the escape means the same character.
  if (flags.json) print(JSON.stringify(value));
  else for (const line of lines) print(line);
}

export const jobOutput: JobOptions = {
  onProgress: showProgress,
  onNotice: (message) => note(`note: ${message}`),
  nameOption: (option) => `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`,
};

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function memoriesCounted(count: number): string {
  return counted(count, "memory", "memories");
}

/** Aligned columns. The last is left ragged, so free text belongs there. */
export function table(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells)
    for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, cell.length);
  return cells.map((row) =>
    row
      .map((cell, i) => (i === row.length - 1 ? cell : cell.padEnd(widths[i] ?? 0)))
      .join("  ")
      .trimEnd(),
  );
}
