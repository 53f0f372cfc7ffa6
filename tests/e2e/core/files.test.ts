import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, type HttpAgent, type Json, refusalOf, Server, Site, until, TARGET } from "../../support/index.ts";

const site = await kept(Site.start());
const server = await kept(Server.start());

const entry = (agent: HttpAgent, uri: string) => agent.request("GET", uri.replace("workspace:/", ""));
const list = async (agent: HttpAgent, path = "/files", query = {}) =>
  (await agent.request("GET", path, { query })).json;
const uploadLink = async (agent: HttpAgent, name: string) =>
  (await agent.request("GET", `/files/uploads/${encodeURIComponent(name)}/link`)).json;
const text = async (url: string) => (await fetch(url)).text();

/** Stores a file with no browser, through an upload link. */
async function store(agent: HttpAgent, name: string, body: string | Buffer<ArrayBuffer>): Promise<Json> {
  const { url, uri } = await uploadLink(agent, name);
  assert.equal((await fetch(url, { method: "PUT", body })).status, 200);
  return (await entry(agent, uri)).json;
}

describe("with a browser", async () => {
  const agent = server.http();
  await agent.open({ url: site.page("A page").url });

  test("a taken name is numbered, and no name leaves its folder", async () => {
    const saved = await Promise.all([1, 2, 3].map(() => agent.call("screenshot", { filename: "é shot.png" })));
    assert.deepEqual(saved.map(({ file }) => file.name).sort(), ["é shot (1).png", "é shot (2).png", "é shot.png"]);
    const { file, image } = await agent.call("screenshot", { filename: "../../kept/out.png" });
    const { created, url, ...rest } = file;
    const png = Buffer.from(image, "base64");
    assert.deepEqual(rest, {
      name: "out.png",
      size: png.length,
      content_type: "image/png",
      uri: "workspace://files/screenshots/out.png",
    });
    assert.ok(Math.abs(created - Date.now() / 1000) < 600);
    assert.deepEqual(Buffer.from(await (await fetch(url)).arrayBuffer()), png);
  });

  test("a long script result goes to a file, with its head and link", async () => {
    for (const caller of [agent, await server.mcp({ workspace: agent.workspace })]) {
      const reply = await caller.attempt("execute_script", { script: "return 'head' + 'x'.repeat(100000) + 'tail'" });
      assert.ok(reply.text.length <= 40_000, `${reply.text.length} characters`);
      assert.match(reply.json.result, /^headxxx/);
      assert.match(await text(reply.json.file.url), /^headx{100000}tail$/);
    }
  });

  test("a file too big for a request goes by its upload link to the page", async () => {
    const page = site.page(`<input type="file" onchange="report([files[0].name, files[0].size])">`);
    const { uri } = await store(agent, "big report.bin", Buffer.alloc(8_000_000, 7));
    await agent.call("upload_file", { url: page.url, selector: "input", file: uri });
    assert.deepEqual(await page.reported(), [["big report.bin", 8_000_000]]);
  });

  test("a download over 100 MiB is named in the reply, once", async () => {
    const page = site.page(`<a download="huge.bin">Get</a>
      <script>document.querySelector("a").href = URL.createObjectURL(new Blob([new Uint8Array(101 << 20)]))</script>`);
    const tells = (reply: Json) => /huge\.bin is over 100 MiB/.test(`${reply.page?.errors}`);
    const clicked = await agent.call("interact", { url: page.url, action: "click", selector: "a" });
    await until("the warning", async () => tells(clicked) || tells(await agent.call("outline")));
    assert.ok(!tells(await agent.call("outline")));
    assert.ok((await list(agent, "/files/downloads")).files.every(({ name }: Json) => name !== "huge.bin"));
  });

  test("files outlive the browser", async () => {
    const { file } = await agent.call("screenshot");
    await agent.call("end_browser");
    assert.equal((await fetch((await entry(agent, file.uri)).json.url)).status, 200);
  });
});

test("listings come in pages, and give each file once", async () => {
  const agent = server.http();
  const stored = await Promise.all(Array.from({ length: 20 }, (_, n) => store(agent, "same.txt", `${n}`)));
  const keptOne = await agent.call("keep_file", { uri: stored[0].uri });
  const seen = [];
  for (let cursor = {}; ;) {
    const { files, next } = await list(agent, "/files", { limit: "7", ...cursor });
    assert.ok(files.length <= 7);
    seen.push(...files.map(({ uri }: Json) => uri));
    if (!next) break;
    cursor = { cursor: next };
  }
  assert.deepEqual(seen.sort(), [...stored, keptOne].map(({ uri }) => uri).sort());
  assert.deepEqual(
    await Promise.all(stored.map(({ url }) => text(url))),
    stored.map((_, n) => `${n}`),
  );

  const mcp = await server.mcp({ workspace: agent.workspace });
  const { contents } = await mcp.client.readResource({ uri: "workspace://files/kept" });
  assert.deepEqual(
    JSON.parse((contents[0] as { text: string }).text).files.map(({ uri }: Json) => uri),
    [keptOne.uri],
  );
});

test("keeping is idempotent, even in a race, and a missing file is a 404", async () => {
  const agent = server.http();
  const { uri } = await store(agent, "note.txt", "keep me");
  const copies = await Promise.all(Array.from({ length: 8 }, () => agent.call("keep_file", { uri })));
  assert.equal(await text(copies[0].url), "keep me");
  assert.equal(copies[0].name, "note.txt");
  assert.equal((await list(agent, "/files/kept")).files.length, 1);
  assertError(
    await agent.refused("keep_file", { uri: "workspace://files/screenshots/absent.png" }),
    "404",
    "absent.png",
  );
});

test("a workspace sees no other's files", async () => {
  const [owner, other] = [server.http(), server.http()];
  const { uri, name } = await store(owner, "mine.txt", "mine");
  assert.deepEqual((await list(other)).files, []);
  assertError(refusalOf(await entry(other, uri)), "404");
  const climbing = encodeURIComponent(`../../${owner.workspace}/uploads/${name}`);
  assertError(refusalOf(await other.request("GET", `/files/uploads/${climbing}`)), "404");
});

describe("a signed link", () => {
  test("serves ranges with no token", async () => {
    const { url } = await store(server.http(), "digits.txt", "0123456789");
    const part = await fetch(url, { headers: { range: "bytes=2-4" } });
    assert.deepEqual([part.status, part.headers.get("content-range"), await part.text()], [206, "bytes 2-4/10", "234"]);
  });

  test("opens its own file, for reading, and nothing else", async () => {
    const agent = server.http();
    const [file, other] = [await store(agent, "a.txt", "a"), await store(agent, "b.txt", "b")];
    const [path, pass] = file.url.split("?");
    const later = pass.replace(/\d{10}/, (expiry: string) => `${Number(expiry) + 1}`);
    for (const url of [
      path,
      `${path}?${later}`,
      `${other.url.split("?")[0]}?${pass}`,
      file.url.replace(agent.workspace, "other"),
    ]) {
      assert.equal((await fetch(url)).status, 403, url);
    }
    assert.equal((await fetch(file.url, { method: "PUT", body: "changed" })).status, 403);
    assert.equal(await text(file.url), "a");
  });

  test("does not open the next owner's file of the same name", async () => {
    const agent = server.http();
    const shot = async () => {
      await agent.open();
      return (await agent.call("screenshot", { filename: "same.png" })).file;
    };
    const first = await shot();
    assert.ok((await server.request("DELETE", `/admin/workspaces/${agent.workspace}`)).ok);
    await until("the clocks' leeway to pass", () => Date.now() / 1000 > first.created + 5);
    const second = await shot();
    assert.deepEqual(
      [second.uri, (await fetch(first.url)).status, (await fetch(second.url)).status],
      [first.uri, 404, 200],
    );
    await agent.call("end_browser");
  });

  const presigned = TARGET === "functions" && "S3's own link can be used again";
  test("for an upload cannot overwrite what it stored", { skip: presigned }, async () => {
    const agent = server.http();
    const { url, uri } = await uploadLink(agent, "once.txt");
    await fetch(url, { method: "PUT", body: "first" });
    assert.equal((await fetch(url, { method: "PUT", body: "second" })).ok, false);
    assert.equal((await entry(agent, uri)).json.text, "first");
  });

  test("hands HTML and SVG over as attachments", async () => {
    for (const name of ["page.html", "PAGE.HTM", "picture.svg", "page.xhtml", "page"]) {
      const { url } = await store(server.http(), name, "<script>document.title = 'ran'</script>");
      assert.match((await fetch(url)).headers.get("content-disposition") ?? "", /^attachment/, name);
    }
  });
});

test("links and files expire, but kept files outlive them, the record and a restart", async () => {
  await using brief = await Server.start({
    grid: false,
    env: { LINK_TTL: "3", FILES_TTL: "3", WORKSPACE_TTL: "1", REAPER_INTERVAL: "1" },
  });
  const agent = brief.http();
  const { uri } = await store(agent, "brief.txt", "brief");
  const copy = await agent.call("keep_file", { uri });
  await until("the link to expire", async () => (await fetch(copy.url)).status === 403);
  assert.match(await text(copy.url), /expired/);
  await until("the file to expire", async () => (await entry(agent, uri)).status === 404);
  await brief.target.restart();
  assert.deepEqual(
    (await list(agent)).files.map(({ uri }: Json) => uri),
    [copy.uri],
  );
  assert.equal(await text((await entry(agent, copy.uri)).json.url), "brief");
});
