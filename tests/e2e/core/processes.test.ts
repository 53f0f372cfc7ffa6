import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { type BinaryTarget, BROWSERS, Server, Site, StdioAgent, until } from "../../support/index.ts";
import { descendants, type Process, processes } from "../../support/processes.ts";

const site = await kept(Site.start());
const home = site.page("<title>Home</title>");

async function assertAllEnd(family: Process[]) {
  const left = () => processes().filter(({ pid }) => family.some((member) => member.pid === pid));
  await until("them to end", () => left().length === 0, 30_000).catch(() => assert.deepEqual(left(), []));
}

const profiles = (family: Process[]) => [
  ...new Set(family.flatMap(({ command }) => /(?:--user-data-dir=|-profile )(\S+)/.exec(command)?.[1] ?? [])),
];

test("no driver, browser or display outlives a killed process, whose profiles the next one sweeps", async () => {
  await using server = await Server.start({ grid: false });
  const agents = BROWSERS.map(() => server.http());
  await Promise.all(BROWSERS.map((browser, n) => agents[n].call("open_session", { browser, url: home.url })));
  const family = descendants((server.target as BinaryTarget).child.process.pid);
  for (const name of [/chromedriver/, /--type=renderer/, /geckodriver/, /firefox/]) {
    assert.ok(
      family.some(({ command }) => name.test(command)),
      `no ${name} among the server's descendants`,
    );
  }
  assert.equal(profiles(family).filter(existsSync).length, 2);

  await server.target.restart();
  await assertAllEnd(family);
  await until("the profiles to be swept", () => !profiles(family).some(existsSync));
  const outline = await agents[0].call("outline");
  assert.deepEqual([outline.reopened.cause, outline.title], ["lost", "Home"]);
});

test("end_browser leaves no browser and no profile", async () => {
  await using server = await Server.start({ grid: false });
  const agent = server.http();
  await agent.open();
  const family = descendants((server.target as BinaryTarget).child.process.pid);
  const browser = family.filter(({ command }) => /--user-data-dir=/.test(command));
  assert.ok(browser.length > 0);
  await agent.call("end_browser");
  await assertAllEnd(browser);
  await until("the profile to go", () => !profiles(browser).some(existsSync));
});

test("a browser that crashed is reopened", async () => {
  await using server = await Server.start({ grid: false });
  const agent = server.http();
  await agent.open({ url: home.url });
  const browser = descendants((server.target as BinaryTarget).child.process.pid).find(({ command }) =>
    /--user-data-dir=/.test(command),
  )!;
  process.kill(browser.pid, "SIGKILL");
  await assertAllEnd([browser]);
  const outline = await agent.call("outline");
  assert.deepEqual([outline.reopened.cause, outline.title], ["lost", "Home"]);
});

test("over stdio the browser is put away when the client leaves, and the next client gets its page back", async () => {
  const first = await StdioAgent.start({ workspace: "piped" });
  await first.open({ url: home.url });
  const family = descendants(first.transport.pid);
  await first.stop();
  assert.ok(family.length > 0);
  await assertAllEnd(family);

  await using second = await StdioAgent.start({ workspace: "piped", env: { DATA_DIR: first.env.DATA_DIR } });
  assert.equal((await second.call("open_session")).title, "Home");
});

test("SIGTERM stops the server cleanly", async () => {
  await using server = await Server.start({ grid: false });
  const { child } = server.target as BinaryTarget;
  await server.http().open();
  const family = descendants(child.process.pid);
  await child.kill("SIGTERM");
  assert.equal(await child.exited, 0);
  await assertAllEnd(family);
});

test("a spare browser goes to one identical open, and to no other", async () => {
  await using server = await Server.start({ grid: false, env: { LOCAL_SPARE: "true" } });
  const running = () => profiles(descendants((server.target as BinaryTarget).child.process.pid));
  const nextSpare = (inUse: string[]) => until("a spare", () => running().find((profile) => !inUse.includes(profile)));
  const [first, second] = [server.http(), server.http()];
  await first.open();
  await first.call("end_browser");

  await server.target.restart();
  const spare = await nextSpare([]);
  await first.open({ url: home.url });
  await first.script("localStorage.owner = 'first'");
  assert.ok(running().includes(spare));

  const next = await nextSpare([spare]);
  await second.open({ url: home.url });
  assert.ok(running().includes(next));
  assert.equal(await second.script("return localStorage.owner ?? 'nobody'"), "nobody");

  const unsuitable = await nextSpare([spare, next]);
  await second.open({ insecure: true });
  await until("the unsuitable spare to stop", () => !running().includes(unsuitable));
  assert.ok(running().includes(spare));
});
