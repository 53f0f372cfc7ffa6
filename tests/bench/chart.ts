// Draws the ratios that the benchmark page's tables hold, so that the chart cannot disagree with them.

/** A bar's label, the section and the start of the row that it comes from, and which of that row's ratios it is. */
const BARS: [label: string, section: string, row: string, nth: number][] = [
  ["The task", "task", "gridwright |", 0],
  ["Its tokens, batched", "task", "gridwright, batched", 1],
  ["The task in one call", "flow", "gridwright", 0],
  ["Click", "actions", "Click", 0],
  ["Fill 500 characters", "actions", "Fill", 0],
  ["Script", "actions", "Script", 0],
  ["Navigate", "actions", "Navigate", 0],
  ["Screenshot", "actions", "Screenshot, ms", 0],
  ["Outline of 1,000 rows", "actions", "Outline", 0],
  ["Memory", "actions", "Server's memory", 0],
  ["Start to tools/list", "startup", "Start to", 0],
  ["Launch, from a spare", "startup", "Launch", 0],
  ["Launch, with no spare", "startup", "The same", 0],
];
const [LEFT, TOP, ROW, UNIT] = [170, 44, 24, 280];

function ratioIn(page: string, section: string, row: string, nth: number): number {
  const lines = page.slice(page.indexOf(`<!-- ${section} -->`)).split("\n");
  const ratios = lines.find((line) => line.startsWith(`| ${row}`))?.match(/(?<=\*\*)[\d.]+(?=\*\*)/g);
  if (!ratios?.[nth]) throw new Error(`the section ${section} has no ratio for ${row}`);
  return Number(ratios[nth]);
}

export function chart(page: string): string {
  const ratios = BARS.map(([, section, row, nth]) => ratioIn(page, section, row, nth));
  const x = (ratio: number): number => Math.round(LEFT + ratio * UNIT);
  const [width, bottom] = [x(Math.max(1.3, ...ratios)) + 60, TOP + BARS.length * ROW];
  const bars = BARS.map(([label], n) => {
    const [ratio, y] = [ratios[n], TOP + n * ROW];
    return `<text x="${LEFT - 10}" y="${y + 13}" text-anchor="end">${label}</text>
<rect x="${LEFT}" y="${y}" width="${x(ratio) - LEFT}" height="17" fill="${ratio > 1 ? "#c2571a" : "#2a6fb0"}"/>
<text x="${x(ratio) + 6}" y="${y + 13}">${ratio.toFixed(2)}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${bottom + 24}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="100%" height="100%" fill="#fff"/>
<text x="${LEFT}" y="24" font-weight="bold">gridwright ÷ the best peer: less is better</text>
<path d="M${x(1)} ${TOP - 6}V${bottom}" stroke="#888" stroke-dasharray="3"/>
<text x="${x(1)}" y="${bottom + 15}" text-anchor="middle">best peer</text>
${bars.join("\n")}
</svg>
`;
}
