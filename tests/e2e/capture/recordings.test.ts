import assert from "node:assert/strict";
import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { type HttpAgent, type Json, scratch, Server, Site, until } from "../../support/index.ts";
import { GREEN_PAGE, isGreen, lastColour, Recorder } from "../../support/recorder.ts";

const inbox = scratch("inbox");
const env = { RECORDING_ENABLED: "true", RECORDING_INBOX: inbox, RECORDING_WAIT: "2", REAPER_INTERVAL: "1" };
const site = await kept(Site.start());
const server = await kept(Server.start({ target: "grid", env }));
const recorder = await kept(Recorder.start());

const listing = async (agent: HttpAgent): Promise<Json> => (await agent.request("GET", "/files/recordings")).json;

/** As a file that its writer left a minute ago. */
function deliver(name: string, bytes: Buffer): void {
  const then = new Date(Date.now() - 60_000);
  writeFileSync(path.join(inbox, name), bytes);
  utimesSync(path.join(inbox, name), then, then);
}

test("a video is pending, then lost, and still reaches the workspace when it comes whole", async () => {
  const [agent, page] = [server.http({ workspace: "shop.example" }), site.page(GREEN_PAGE)];
  await agent.open({ ...recorder.opening, url: page.url });
  await page.reported();
  const film = await recorder.film(server);
  const video = readFileSync(film);
  const [pending] = (await listing(agent)).awaited;
  assert.deepEqual([pending.state, pending.ended], ["pending", null]);

  deliver("shopexample_0123456789abcdef.mp4", video);
  deliver(path.basename(film), video.subarray(0, -100));
  await agent.call("end_browser");
  await until("the video to count as lost", async () => (await listing(agent)).awaited[0].state === "lost");
  assert.deepEqual((await listing(agent)).files, []);

  deliver(path.basename(film), video);
  for (const { files, awaited } of await Promise.all([listing(agent), listing(agent), listing(agent)])) {
    assert.deepEqual([files.map(({ name }: Json) => name), awaited], [[pending.name], undefined]);
  }
  const [file] = (await listing(agent)).files;
  const fetched = path.join(scratch("fetched"), file.name);
  writeFileSync(fetched, Buffer.from(await (await fetch(file.url)).arrayBuffer()));
  assert.ok(file.content_type === "video/mp4" && readFileSync(fetched).equals(video) && isGreen(lastColour(fetched)));
  assert.deepEqual(readdirSync(inbox), ["shopexample_0123456789abcdef.mp4"]);
});

test("the admin's Delete forgets an awaited video, and takes it from the inbox", async () => {
  const agent = server.http();
  await agent.open(recorder.opening);
  const name = `${agent.workspace}_${server.sessionIds().at(-1)}.mp4`;
  deliver(name, Buffer.from("still being written"));
  assert.ok((await server.request("DELETE", `/admin/workspaces/${agent.workspace}`)).ok);
  assert.deepEqual([(await listing(agent)).awaited, readdirSync(inbox).includes(name)], [undefined, false]);
});
