// Bundles the page code into the folder given as the first argument. Each output is one function
// expression, the form that BiDi's `functionDeclaration` takes.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

/**
 * ivya ships as one chunk, and a single mention of its main class keeps the whole selector engine
 * alive. Only its role and name code is wanted, since the bundle is parsed in every new document.
 * @type {import("esbuild").Plugin}
 */
const rolesOnly = {
  name: "ivya-roles-only",
  setup(bundler) {
    bundler.onResolve({ filter: /^ivya\/utils$/ }, () => ({ path: "utils", namespace: "ivya" }));
    bundler.onLoad({ filter: /^/, namespace: "ivya" }, async () => {
      const entry = new URL(import.meta.resolve("ivya/utils"));
      const chunk = /from "(.+?)"/.exec(await readFile(entry, "utf8"))?.[1] ?? "";
      const regions = (await readFile(new URL(chunk, entry), "utf8")).split("//#region ");
      const wanted = regions.filter((region) => /^src\/(dom|role)Utils\.ts/.test(region));
      const code = wanted
        .map((region) => `// ${region}`)
        .join("")
        .replaceAll("Ivya.options.browser", '""');
      return { contents: `${code}\nexport { beginAriaCaches, endAriaCaches, getAriaRole, getElementAccessibleName };` };
    });
  },
};

/** @param {string} entry */
async function bundle(entry) {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "src", entry)],
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    target: "es2023",
    plugins: [rolesOnly],
  });
  // A module's `run` export, if it has one, becomes the function's body.
  const code = (outputFiles[0]?.text ?? "").replace(/export\{([\w$]+) as run\};\s*$/, "return $1(...arguments)");
  return `function(){"use strict";${code}}`;
}

const outputs = {
  "sandbox.js": await bundle("sandbox/main.ts"),
  "world.js": await bundle("world/main.ts"),
  "storage.js": await bundle("storage.ts"),
  "call.js": await bundle("call.ts"),
  // The server puts the caller's script in place of the marker, outside the scope of our own names.
  "script.js": `function(params){params??={};return(${await bundle("script/main.ts")})(async function(){/*SCRIPT*/\n},arguments[1],arguments[2])}`,
};
for (const [name, code] of Object.entries(outputs)) await writeFile(join(process.argv[2] ?? ".", name), code);
