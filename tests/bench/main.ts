// Runs the modules in sections/, or those that ONLY names, and prints their tables. WRITE=1 puts them in the docs too.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import path from "node:path";
import { BINARY, majorVersion, ROOT } from "../support/index.ts";
import { chart } from "./chart.ts";
import { ROUNDS } from "./measure.ts";

interface Section {
  title: string;
  /** Measures, and returns Markdown. */
  run(): Promise<string>;
}

const PAGE = path.join(ROOT, "docs/benchmarks.md");
const CHART = path.join(ROOT, "docs/images/speed.svg");

/** Replaces what stands between the section's markers, or adds the section at the end of the page. */
function write(name: string, title: string, figures: string): void {
  const [open, close] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
  let page = readFileSync(PAGE, "utf8");
  if (!page.includes(open)) page += `\n## ${title}\n\n${open}\n${close}\n`;
  writeFileSync(
    PAGE,
    `${page.slice(0, page.indexOf(open))}${open}\n\n${figures}\n\n${page.slice(page.indexOf(close))}`,
  );
}

function conditions(name: string): string {
  const machine = `${cpus().length} cores of ${cpus()[0].model.trim()}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}`;
  const build = `${path.basename(path.dirname(BINARY))} build`;
  return `<sub>\`make bench ONLY=${name} ROUNDS=${ROUNDS}\`: ${build}, Chromium ${majorVersion("chrome")}, ${machine}.</sub>`;
}

// In the page's order, with those that it lacks last.
const place = (name: string): number => readFileSync(PAGE, "utf8").indexOf(`<!-- ${name} -->`) >>> 0;
const known = readdirSync(path.join(import.meta.dirname, "sections")).map((file) => path.parse(file).name);
const chosen = process.env.ONLY ? process.env.ONLY.split(/[ ,]+/) : known.toSorted((a, b) => place(a) - place(b));
const unknown = chosen.filter((name) => !known.includes(name));
if (unknown.length > 0 || !Number.isInteger(ROUNDS) || ROUNDS < 1) {
  console.error(`ONLY takes any of ${known.join(", ")}, and ROUNDS a whole number from 1.`);
  process.exit(2);
}

for (const name of chosen) {
  const started = performance.now();
  try {
    const section: Section = await import(`./sections/${name}.ts`);
    const figures = `${await section.run()}\n\n${conditions(name)}`;
    console.log(`## ${section.title}\n\n${figures}\n`);
    if (process.env.WRITE === "1") write(name, section.title, figures);
  } catch (error) {
    console.error(`The section ${name} failed:`, error);
    process.exitCode = 1;
  }
  console.error(`(${name} took ${Math.round((performance.now() - started) / 1000)} s)\n`);
}
if (process.env.WRITE === "1") writeFileSync(CHART, chart(readFileSync(PAGE, "utf8")));
