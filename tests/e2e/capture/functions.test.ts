import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { BROWSERS, type Child, type Json, Server, Site, until } from "../../support/index.ts";
import type { FunctionsTarget } from "../../support/targets/functions.ts";
import { finished, Puppet, read, texts, whole } from "./helpers.ts";

const site = await kept(Site.start());
const server = await kept(
  Server.start({ target: "functions", env: { CAPTURE_SHIFT: "1", RECORDING_ENABLED: "true" } }),
);
const target = server.target as FunctionsTarget;
const { invocations, emulator } = target;
const ping = site.page((_, response) => response.end("pong"));

const monitors = (): Child[] =>
  target.lambda.instances.filter(({ process }) => process.spawnfile.endsWith("/monitor") && !process.killed);
const shifts = (workspace: string): number =>
  target
    .logs()
    .split("\n")
    .filter((line) => line.includes("the monitor is listening") && line.includes(workspace)).length;
const idle = (): Promise<boolean> => until("every monitor to return", () => invocations.running === 0);

for (const browser of BROWSERS) {
  test(`${browser}: each event is held once across handovers, with every invocation delivered twice`, async () => {
    invocations.deliveries = 2;
    await using agent = server.http();
    const puppet = new Puppet(site);
    await agent.open({ browser, capture: true, url: puppet.page.url });
    await puppet.run(`window.going = (async () => {
      for (var n = 0; !window.enough && n < 400; n++) {
        console.error("e" + n); console.error("e" + n);
        await (await fetch("${ping.url}?" + n)).text();
        await new Promise((done) => setTimeout(done, 20));
      }
      return n;
    })()`);
    const first = shifts(agent.workspace);
    await until("two handovers", () => shifts(agent.workspace) >= first + 2);
    const count = await puppet.run(`window.enough = true; return going`);
    await finished(agent, `${ping.url}?${count - 1}`);

    const numbers = Array.from({ length: count }, (_, n) => count - 1 - n);
    const [console, network] = [await whole(agent, "console"), await whole(agent, "network")];
    assert.deepEqual(
      texts(console),
      numbers.flatMap((n) => [`e${n}`, `e${n}`]),
    );
    const pings = network.entries.filter(({ url }: Json) => url.startsWith(`${ping.url}?`));
    assert.deepEqual(
      pings.map(({ url, status }: Json) => [url, status]),
      numbers.map((n) => [`${ping.url}?${n}`, 200]),
    );
    assert.deepEqual([console.gaps, console.dropped], [[], 0]);
    assert.equal((await agent.call("network_body", { id: pings.at(-1).id })).text, "pong");

    // The browser goes behind our back, and then every invocation so far arrives once more.
    await server.grid.quit(server.sessionIds().at(-1) ?? "");
    await idle();
    for (const payload of invocations.payloads.splice(0)) await invocations.deliver("monitor", payload);
    const after = await read(agent, "console");
    assert.deepEqual([after.capturing, after.total, invocations.running], [false, count * 2, 0]);
  });
}

test("a flood of 10,000 events leaves memory and writes bounded, and the listing counts what was dropped", async () => {
  invocations.deliveries = 1;
  await using agent = server.http();
  const puppet = new Puppet(site);
  await agent.open({ capture: true, url: puppet.page.url });
  await puppet.run("");
  const writes = (): number =>
    target.aws.seen(
      ({ line, headers }) => line.startsWith("PUT") || `${headers["x-amz-target"]}`.endsWith("UpdateItem"),
    ).length;
  const [writesBefore, started] = [writes(), Date.now()];
  await puppet.run(`
    for (let n = 0; n < 10000; n++) console.log(n + " " + "x".repeat(200));
    for (let n = 0; n < 100; n++) await fetch("${ping.url}");`);
  await until("the flood's end", async () => texts(await read(agent, "console?limit=1"))[0]?.startsWith("9999 "));
  // Each second here has a handover or a read, which cost a few writes each.
  const [written, seconds] = [writes() - writesBefore, (Date.now() - started) / 1000];
  assert.ok(written < 20 + 12 * seconds, `${written} writes in ${seconds} s`);

  const listing = await whole(agent, "console");
  assert.deepEqual([listing.total, listing.dropped, listing.gaps], [1000, 9000, []]);
  assert.deepEqual(
    texts(listing).map((text) => parseInt(text)),
    Array.from({ length: 1000 }, (_, n) => 9999 - n),
  );
  for (const monitor of process.platform === "linux" ? monitors() : []) {
    const heap = Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${monitor.process.pid}/status`, "utf8"))?.[1]);
    assert.ok(heap < 40_000, `${heap} kB`);
  }
  await agent.call("end_browser");
  await idle();
});

test("an open whose monitor cannot be invoked fails, and leaves no browser", async () => {
  using _ = invocations.refusing(429);
  const { status, code, error } = await server.http().refused("open_session", { headless: true, capture: true });
  assert.deepEqual([status, code, await server.liveSessionIds()], [503, "capture_unavailable", []]);
  assert.match(error, /Lambda answered 429/);
});

test("the reaper moves a video from the bucket's inbox to the workspace", async () => {
  const agent = server.http();
  const bucket = target.env.BLOBS_BUCKET ?? "";
  await agent.call("open_session", { record: true });
  await agent.call("end_browser");
  await emulator.request("s3", `/${bucket}/inbox/${agent.workspace}_${server.sessionIds().at(-1)}.mp4`, {
    method: "PUT",
    body: "video",
  });
  await (await target.lambda.invoke("reap")).arrayBuffer();
  assert.deepEqual(
    (await emulator.objectKeys(bucket)).filter((key) => key.startsWith("inbox/")),
    [],
  );
  const { files, awaited } = (await agent.request("GET", "/files/recordings")).json;
  assert.deepEqual([files.length, awaited, await (await fetch(files[0].url)).text()], [1, undefined, "video"]);
});

// Last, since cargo-lambda never answers an invocation whose process was killed.
test("the reaper restarts a monitor that has died, and the listing shows the gap", async () => {
  await using agent = server.http();
  const puppet = new Puppet(site);
  await agent.open({ capture: true, url: puppet.page.url });
  await puppet.run(`console.log("before")`);
  await read(agent, "console");
  {
    // No successor may be on its way.
    using _ = invocations.refusing(500);
    await until("one monitor alone", () => invocations.running === 1 && invocations.refused > 0);
    await Promise.all(monitors().map((monitor) => monitor.kill("SIGKILL")));
  }
  // As it would be 15 s from now.
  await emulator.call("dynamodb", "UpdateItem", {
    TableName: target.env.RECORDS_TABLE,
    Key: { pk: { S: `capture#${agent.workspace}` }, sk: { S: "head" } },
    UpdateExpression: "SET held_until = :past",
    ExpressionAttributeValues: { ":past": { N: "1" } },
  });
  assert.equal((await read(agent, "console")).gaps[0].to, null);

  const before = shifts(agent.workspace);
  await until("a new monitor", async () => {
    await (await target.lambda.invoke("reap")).arrayBuffer();
    return shifts(agent.workspace) > before;
  });
  await puppet.run(`console.log("after")`);
  const listing = await read(agent, "console");
  assert.deepEqual([texts(listing), listing.gaps.length], [["after", "before"], 1]);
  assert.ok(listing.gaps[0].to > listing.gaps[0].from);
});
