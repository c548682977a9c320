const ROW = 30;
const LABEL_WIDTH = 290;
const PIXELS_PER_PERCENT = 4.5;

/** Horizontal bars for percentages, as SVG. */
export function barChart(title: string, bars: { label: string; percent: number; ours: boolean }[]): string {
  const rows = bars.map(({ label, percent, ours }, i) => {
    const y = 44 + i * ROW;
    const width = Math.round(percent * PIXELS_PER_PERCENT);
    return `  <text x="${LABEL_WIDTH - 10}" y="${y + 15}" text-anchor="end">${label}</text>
  <rect x="${LABEL_WIDTH}" y="${y}" width="${width}" height="20" fill="${ours ? "#1f6feb" : "#9aa4af"}"/>
  <text x="${LABEL_WIDTH + width + 8}" y="${y + 15}">${percent.toFixed(1)}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="740" height="${54 + bars.length * ROW}" font-family="sans-serif" font-size="14">
  <title>${title}</title>
  <rect width="100%" height="100%" fill="#fff"/>
  <text x="${LABEL_WIDTH}" y="26" font-weight="bold">${title}</text>
${rows.join("\n")}
</svg>
`;
}
