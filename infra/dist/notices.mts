// Prints the licences of all the third-party code that is linked or bundled into the `gridwright` binary.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

interface Part {
  name: string;
  version: string;
  license: string | null;
  repository?: string | null;
  folder: string;
}

/** The npm packages whose code ends up in the page scripts and the admin site. The others only build them. */
const BUNDLED = { "shared/page": ["ivya"], ui: ["svelte", "esm-env"] };
const LEGAL_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)/i;

const run = (program: string, line: string): string => execFileSync(program, line.split(" "), { encoding: "utf8", maxBuffer: 2 ** 28 });
const host = run("rustc", "--print host-tuple").trim();

function crates(): Part[] {
  // The metadata covers the whole workspace, the functions' AWS crates too. The tree is the binary's alone.
  const tree = run("cargo", "tree --locked --package gridwright --edges normal,no-proc-macro --prefix none --format {p}");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  const packages: (Part & { source: string | null; manifest_path: string })[] = JSON.parse(
    run("cargo", `metadata --locked --format-version 1 --filter-platform ${host}`),
  ).packages;
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: path.dirname(crate.manifest_path) }));
}

function npmPackage(tree: string, name: string): Part {
  const folder = path.join(tree, "node_modules", name);
  const { version, license } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  return { name, version, license, repository: `https://www.npmjs.com/package/${name}`, folder };
}

/** At any depth, since a crate keeps the licence of code that it vendors beside that code. */
function legalTexts({ folder }: Part): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name) && !/\.(rs|js|ts)$/.test(entry.name))
    .map((entry) => readFileSync(path.join(entry.parentPath, entry.name), "utf8").replaceAll("\r", "").trim());
}

const parts = [...crates(), ...Object.entries(BUNDLED).flatMap(([tree, names]) => names.map((name) => npmPackage(tree, name)))];
const texts: string[] = [];
const numberOf = (text: string): number => texts.indexOf(text) + 1 || texts.push(text);

console.log("gridwright holds the software below, and the Rust standard library (MIT OR Apache-2.0, https://github.com/rust-lang/rust).");
console.log("The numbers name the texts that follow the list. A package with none ships no licence file.\n");
for (const part of parts) {
  const numbers = new Set(legalTexts(part).map(numberOf));
  if (!part.license && numbers.size === 0) throw new Error(`${part.name} ${part.version} states no licence`);
  console.log(`${part.name} ${part.version}  ${part.license ?? ""}  ${part.repository ?? ""}  [${[...numbers].join(", ")}]`);
}
texts.forEach((text, index) => console.log(`\n${"=".repeat(36)} [${index + 1}] ${"=".repeat(36)}\n\n${text}`));
// ivya's own licence file does not credit the Playwright code that it holds.
console.log(`\n${"=".repeat(32)} Page scripts ${"=".repeat(32)}\n\n${readFileSync("shared/page/NOTICE", "utf8")}`);
