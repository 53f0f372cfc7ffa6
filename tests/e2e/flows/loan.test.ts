// The manual's sample flow, which types a secret: by the tools, as a global flow, and from the command line.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { ROOT, run, scratch, secretsFolder, Server, Site, testSettings } from "../../support/index.ts";
import { go, outcome, script, step } from "./steps.ts";

const FILE = path.join(import.meta.dirname, "loan.yaml");
const LOAN = readFileSync(FILE, "utf8");
const PIN = "pin-83105577";

const site = await kept(Site.start());
site.page(
  ({ method, body }) =>
    method === "POST" && body.toString() === `pin=${PIN}`
      ? `<p id="account">Ada`
      : `<button id="accept" onclick="remove()">Accept</button><form method="post"><input name="pin" aria-label="PIN"></form>`,
  "/signin",
);
site.page(`<p class="due">3 March`, "/loans/007");

const SECRETS_DIRS = secretsFolder({ library: { pin: PIN, _allowed_urls: site.origin } });

const server = await kept(Server.start({ target: "local", env: { SECRETS_DIRS } }));
server.leaks.forbid("the secret", PIN, ["log", "error", "result", "admin"]);
const agent = server.http();
await agent.open();

const gridwright = (...args: string[]) => run(["run", "--headless", ...args], { ...testSettings(), SECRETS_DIRS });

test("the sample runs as written, and the history keeps its secret by name", async () => {
  assert.ok(readFileSync(path.join(ROOT, "docs/flows.md"), "utf8").includes(LOAN));
  await agent.call("save_flow", { name: "loan", yaml: LOAN });
  const report = await agent.call("run_flow", { name: "loan", params: { base: site.origin, loan: "007" } });
  assert.equal(outcome(report), "ok 5/5", JSON.stringify(report));
  assert.deepEqual(report.steps[4], {
    n: 5,
    tool: "extract",
    ok: true,
    summary: "the due date",
    result: { text: "3 March" },
  });

  await agent.call("save_flow", { name: "again", last: 4 });
  assert.match((await agent.request("GET", "/flows/again")).text, /"secret":\{"name":"library","key":"pin"\}/);
});

test("only a global flow's script may run while a field holds a secret, and its result is still scrubbed", async () => {
  const steps = [
    go(`${site.origin}/signin`),
    step("write", { selector: "input", secret: { name: "library", key: "pin" } }),
    script("return document.forms[0].pin.value", { return: true }),
  ];
  await server.request("PUT", "/admin/flows/peek", { body: { yaml: JSON.stringify({ steps }) } });
  assert.deepEqual((await agent.call("run_flow", { name: "peek" })).steps[2].result, {
    result: "[secret:library/pin]",
  });
  await agent.call("save_flow", { name: "peek", steps });
  assert.equal((await agent.call("run_flow", { name: "peek" })).steps[2].code, "secret_on_page");
});

test("gridwright run prints a line for each step", async () => {
  const { code, output } = await gridwright(FILE, "--param", `base=${site.origin}`, "--param", "loan=007");
  assert.equal(code, 0, output);
  assert.match(output, /^(ok +\d \w+.*\n){5}ok: 5 of 5 steps run/);
  assert.match(output, /the due date.*3 March/);
});

test("it exits 1 for a failed step, a broken file and a missing parameter", async () => {
  const file = path.join(scratch("flow"), "flow.yaml");
  const failing = `steps:\n- {tool: assert, args: {script: return false, message: No., wait_timeout: 0}}\n`;
  for (const [content, expected] of [
    [`\ufeff${failing.replaceAll("\n", "\r\n")}`, /FAIL +1 assert.*No\..*failed: 1 of 1.*screenshot: file:/s],
    [failing.replace("script", "scrip"), /flow\.yaml: .*line 2, step 1: args.scrip is unknown/s],
    [Buffer.from(`\ufeff${failing}`, "utf16le"), /not UTF-8/],
    [failing + " ".repeat(2e6), /over 256 KiB/],
    [LOAN, /params.loan is required/],
  ] as const) {
    writeFileSync(file, content);
    const { code, output } = await gridwright(file);
    assert.equal(code, 1);
    assert.match(output, expected);
  }
});
