import { copyFileSync, readFileSync, renameSync } from "node:fs";
import path from "node:path";
import { scratch, Server } from "../../tests/support/index.ts";
import { GREEN_PAGE, isGreen, Recorder } from "../../tests/support/recorder.ts";
import { button, expect, expectAccessible, tab, test, visit } from "./fixtures.ts";

test("the Console and Network tabs show what was captured, as text", async ({ page, server, site }) => {
  await using agent = server.http();
  await agent.open();
  await visit(page, server, `/workspaces/${agent.workspace}/console`);
  await expect(page.getByRole("heading", { name: "Nothing is captured" })).toBeVisible();

  const noisy = site.page(`<script>
    console.log("<img src=x> hello"); console.error("it broke");
    fetch("/gone", { headers: { authorization: "Bearer planted" } }).then((reply) => reply.text());
  </script>`);
  await agent.open({ capture: true, url: noisy.url });
  const rows = page.locator("tbody tr");
  await expect(rows).toHaveText([/error\s*it broke/, /info\s*<img src=x> hello/]);
  await expectAccessible(page);
  await button(page, "Errors").click();
  await expect(rows).toHaveCount(1);

  await tab(page, "Network").click();
  await expect(rows).toHaveText([/404\s*GET\s+\S+\/gone/, /200\s*GET.*document/s]);
  await expectAccessible(page);
  await button(page, "Failed").click();
  await expect(rows).toHaveCount(1);
  await rows.getByRole("link").click();
  await expect(page.getByRole("dialog").locator('dt:text-is("authorization") + dd')).toHaveText("***");
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export HAR").click()]);
  expect(JSON.parse(readFileSync(await download.path(), "utf8")).log.entries).toHaveLength(2);
});

test("a filmed browser's video is pending, arrives, and plays", async ({ page, site }) => {
  const inbox = scratch("inbox");
  await using server = await Server.start({
    target: "grid",
    env: { RECORDING_ENABLED: "true", RECORDING_INBOX: inbox },
  });
  await using recorder = await Recorder.start();
  const [agent, green] = [server.http(), site.page(GREEN_PAGE)];
  await agent.open({ ...recorder.opening, url: green.url });
  await green.reported();
  const film = await recorder.film(server);
  await agent.call("end_browser");
  copyFileSync(film, path.join(inbox, `${path.basename(film)}.partial`));

  await visit(page, server, `/workspaces/${agent.workspace}/files/recordings`);
  await expect(page.getByRole("table", { name: "Awaited videos" })).toContainText("pending");
  await expectAccessible(page);
  renameSync(path.join(inbox, `${path.basename(film)}.partial`), path.join(inbox, path.basename(film)));
  await page.getByRole("button", { name: /^recording-/ }).click({ timeout: 30_000 });

  const colour = await page.locator("video").evaluate(async (video: HTMLVideoElement) => {
    await video.play();
    await new Promise((ended) => (video.onended = ended));
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas?.drawImage(video, video.videoWidth / 2, video.videoHeight / 2, 1, 1, 0, 0, 1, 1);
    return [...(canvas?.getImageData(0, 0, 1, 1).data ?? [])];
  });
  expect(isGreen(colour)).toBe(true);
});
