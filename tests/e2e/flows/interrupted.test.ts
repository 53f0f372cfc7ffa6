// A flow keeps the rules of a single call when its browser or its turn is taken away.
import assert from "node:assert/strict";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, loseBrowser, Server, Site, until } from "../../support/index.ts";
import { click, go, outcome, script, write } from "./steps.ts";

const site = await kept(Site.start());
const server = await kept(Server.start({ grid: true }));
const agent = server.http();
const FORM = `<input aria-label="Note"><button onclick="report('sent')">Send</button>`;

/** Starts a run of three steps, and returns while its second one is waiting in the page. */
async function heldRun() {
  const { promise, resolve: release } = Promise.withResolvers<void>();
  const [page, gate] = [site.page(FORM), site.page(() => promise.then(() => "open"))];
  const reply = agent.attempt("run_flow", {
    steps: [go(page.url), script(`await fetch("${gate.url}")`), click("button")],
  });
  await until("the second step", () => gate.visits.length);
  return { page, gate, reply, release };
}

// Only a browser with a window can be controlled.
await agent.open({ headless: false });

test("it stops at its next step for an operator who is waiting to take control", async () => {
  const { page, reply, release } = await heldRun();
  const control = (method: string) =>
    server.request(method, `/admin/workspaces/${agent.workspace}/control?viewer=operator`);
  assert.match((await control("POST")).text, /pending/);
  release();
  const { json: report } = await reply;
  assert.deepEqual([outcome(report), report.steps[2].code], ["failed 2/3", "controlled"]);
  assert.match((await control("PUT")).text, /held/);
  assertError(await agent.refused("run_flow", { steps: [click("button")] }), "409", "await_control");
  await control("DELETE");
  assert.deepEqual(page.reports, []);
});

test("a browser lost in the middle fails that step, and nothing is repeated", async () => {
  const { page, gate, reply, release } = await heldRun();
  await loseBrowser(server);
  const { json: report } = await reply;
  release();
  assert.deepEqual([outcome(report), report.steps[1].code], ["failed 2/3", "outcome_unknown"]);
  assert.deepEqual([page.visits.length, gate.visits.length, page.reports], [1, 1, []]);
});

test("a lost browser is reopened for a flow that loads its own page, but not to submit an emptied form", async () => {
  const page = site.page(FORM);
  const report = await agent.call("run_flow", { steps: [go(page.url), write("input", "soon lost")] });
  assert.deepEqual([outcome(report), report.reopened.cause], ["ok 2/2", "lost"]);
  await loseBrowser(server);
  assertError(await agent.refused("run_flow", { steps: [click("button")] }), "409 reopened");
  assert.deepEqual(page.reports, []);
});

test("end_browser cuts it short, and it says how far it got", async () => {
  const { page, reply, release } = await heldRun();
  await agent.call("end_browser");
  const { json, status } = await reply;
  release();
  assertError({ ...json, status }, "409 ended", "step 2 of 3");
  assert.deepEqual(page.reports, []);
});
