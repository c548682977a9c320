export function printTable(title: string, header: string[], rows: (string | number)[][]): void {
  const line = (cells: (string | number)[]): string => `| ${cells.join(" | ")} |`;
  console.log(
    [`### ${title}`, "", line(header), line(header.map(() => "---")), ...rows.map(line), ""].join("\n"),
  );
}

export function figure(value: number): string {
  return value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(value >= 1 ? 3 : 2);
}

export const sizeName = (size: number): string =>
  size >= 1e6 ? `${size / 1e6}M` : size >= 1e3 ? `${size / 1e3}k` : `${size}`;

export const verdict = (text: string, met: boolean): string => (met ? text : `**${text}, missed**`);

/** How many times faster we are, then both times. */
export function speedUp(ours: number, peer: number, atLeast = 0): string {
  return `${verdict(`${figure(peer / ours)}×`, peer / ours >= atLeast)} (${figure(ours)} / ${figure(peer)})`;
}

/** How many times the baseline we take, then both times. */
export function cost(ours: number, baseline: number, atMost: number = Infinity): string {
  return `${verdict(`${figure(ours / baseline)}×`, ours / baseline <= atMost)} (${figure(ours)} / ${figure(baseline)})`;
}

export function note(message: string): void {
  process.stderr.write(`${message}\n`);
}
