import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { before, describe, test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { BROWSERS, type Json, Server, Site, until } from "../../support/index.ts";
import { tokens } from "../../support/tokens.ts";
import { finished, Puppet, read, texts, whole } from "./helpers.ts";

const validator: { har(document: Json): Promise<Json> } = createRequire(import.meta.url)("har-validator");
const site = await kept(Site.start());
const server = await kept(Server.start());

const LONG = "é😀 ".repeat(4000);
const BYTES = Buffer.from([0x89, 0xff, 0, 0xc8]);
const serve = (type: string, body: string | Buffer, headers = {}): string =>
  site.page((_, response) => response.writeHead(200, { "content-type": type, ...headers }).end(body)).url;
const api = serve("application/json", '{"é":1}', { "set-cookie": "sid=planted-cookie" });
const long = serve("text/plain; charset=utf-8", LONG);
const image = serve("image/png", BYTES);
const moved = site.page((_, response) => response.writeHead(302, { location: `${api}?moved` }).end()).url;
const cut = site.page((_, response) => response.destroy()).url;
const missing = `${site.origin}/missing?a[]=5%|`;

for (const browser of BROWSERS) {
  describe(browser, () => {
    const agent = server.http();
    const puppet = new Puppet(site, `<script>console.info("first")</script>`);
    const logged = async (script: string, count: number): Promise<Json[]> => {
      const [last] = (await read(agent, "console")).entries;
      await puppet.run(script);
      return until(`${count} entries`, async () => {
        const entries = (await whole(agent, "console")).entries.filter(({ id }: Json) => id > last.id).reverse();
        return entries.length >= count && entries;
      });
    };

    before(async () => {
      const opened = await agent.open({ browser, capture: true, url: puppet.page.url });
      assert.deepEqual([opened.capture, opened.settings.capture, (await agent.current()).capture], [true, true, true]);
      await puppet.run(`
        await (await fetch("${api}")).text();
        await (await fetch("${api}?post", { method: "POST", body: "hi", headers: { Authorization: "Bearer planted-token" } })).text();
        for (const url of ${JSON.stringify([long, image, moved, cut, missing])}) await fetch(url).then((reply) => reply.blob(), () => {});`);
      await finished(agent, missing);
    });

    test("it is listening before the first page loads", async () => {
      const { entries, gaps, dropped, capturing } = await read(agent, "console");
      assert.deepEqual([entries.length, entries[0].text, entries[0].level], [1, "first", "info"]);
      assert.ok(
        entries[0].source.startsWith(`${puppet.page.url}:`) && Math.abs(entries[0].at - Date.now() / 1000) < 600,
      );
      assert.deepEqual([gaps, dropped, capturing], [[], 0, true]);
      const { type, status, method } = await finished(agent, puppet.page.url);
      assert.deepEqual([type, status, method], ["document", 200, "GET"]);
    });

    test("console entries read as a console shows them, and repeats are all kept", async () => {
      // chromedriver cannot pass on half a surrogate pair, but that must not hold up what follows.
      const half = browser === "chrome" ? [] : ["info half \ufffd"];
      const entries = await logged(
        `console.debug("%s is %d", "x", 5, "and more");
         console.log("/a%c3%a9");
         console.log({ a: 1, b: "two" }, [1, true]);
         for (let n = 0; n < 3; n++) console.warn("same");
         console.error(new RangeError("caught"));
         console.log("half \\ud83d");
         console.log("x".repeat(100000));
         setTimeout(() => { throw new TypeError("thrown") });`,
        9 + half.length,
      );
      const shown = entries.map(({ level, text, uncaught }) => `${level} ${text.split("\n")[0]}${uncaught ? "!" : ""}`);
      assert.deepEqual(shown, [
        "debug x is 5 and more",
        "info /a%c3%a9",
        'info {a: 1, b: "two"} [1, true]',
        ...Array(3).fill("warn same"),
        "error RangeError: caught",
        ...half,
        `info ${"x".repeat(2000)}…`,
        "error TypeError: thrown!",
      ]);
      assert.equal((await read(agent, "console?level=Warning")).total, 5);
      assert.equal(texts(await read(agent, "console?level=error"))[0], "TypeError: thrown");
    });

    test("requests are listed newest first, by filter", async () => {
      const urls = async (filter: string): Promise<string[]> =>
        (await read(agent, `network?filter=${filter}`)).entries.map(({ url }: Json) => url);
      await finished(agent, cut);
      assert.deepEqual(await urls("failed"), [missing, cut]);
      assert.deepEqual(await urls("xhr"), [missing, cut, `${api}?moved`, moved, image, long, `${api}?post`, api]);
      assert.equal((await finished(agent, moved)).status, 302);
    });

    test("credentials in headers are masked", async () => {
      const request = await read(agent, `network/${(await finished(agent, `${api}?post`)).id}`);
      const values = (headers: Json[], name: string): string[] =>
        headers.filter((header) => header.name === name).map((header) => header.value);
      assert.deepEqual(values(request.request_headers, "authorization"), ["***"]);
      assert.deepEqual(values(request.request_headers, "cookie"), ["***"]);
      assert.deepEqual(values(request.response_headers, "set-cookie"), ["***"]);
      assert.deepEqual(values(request.response_headers, "content-type"), ["application/json"]);
    });

    test("network_body reads text, and saves what is long or binary", async () => {
      const body = async (url: string): Promise<Json> =>
        agent.call("network_body", { id: (await finished(agent, url)).id });
      const saved = async ({ file }: Json): Promise<Buffer> => Buffer.from(await (await fetch(file.url)).arrayBuffer());
      const { mime, size, text, truncated, file } = await body(api);
      assert.deepEqual([mime, size, text, truncated, file], ["application/json", 8, '{"é":1}', false, undefined]);

      const cutShort = await body(long);
      assert.ok(cutShort.truncated && LONG.startsWith(cutShort.text) && cutShort.text.isWellFormed());
      assert.equal((await saved(cutShort)).toString(), LONG);
      const binary = await body(image);
      assert.deepEqual([binary.text, binary.file.content_type, await saved(binary)], [null, "image/png", BYTES]);
    });

    test("network_body says why there is no body", async () => {
      const why = async (id: number): Promise<string> => (await agent.refused("network_body", { id })).error;
      assert.match(await why((await finished(agent, moved)).id), /redirected/);
      assert.match(await why((await finished(agent, cut)).id), /it failed/);
      assert.match(await why(99999), /no request 99999/);
    });

    test("the HAR passes an outside validator, and holds no credential", async () => {
      const har = await read(agent, "network.har");
      await validator.har(har).catch(({ errors }) => assert.fail(JSON.stringify(errors)));
      assert.doesNotMatch(JSON.stringify(har), /planted/);
      const { request, response, time, timings } = har.log.entries.find(
        (entry: Json) => entry.request.url === `${api}?post`,
      );
      assert.deepEqual([request.method, request.bodySize, response.status, response.content.size], ["POST", 2, 200, 8]);
      assert.equal(
        time,
        Object.values<number>(timings).reduce((sum, part) => sum + part),
      );
      assert.ok(time < 60_000);

      const file = await read(agent, "network/har");
      assert.equal(((await (await fetch(file.url)).json()) as Json).log.version, "1.2");
    });

    test("over MCP a default listing is under 2,000 tokens, and says how to go on", async () => {
      await logged(`for (let n = 0; n < 100; n++) console.log("line " + n)`, 100);
      const { client } = await server.mcp({ workspace: agent.workspace });
      const page = async (uri: string): Promise<string> =>
        ((await client.readResource({ uri })).contents[0] as Json).text;
      const first = await page("workspace://console");
      assert.ok(tokens(first) < 2000, `${tokens(first)} tokens`);
      const { entries, next } = JSON.parse(first);
      const rest = JSON.parse(await page(`workspace://console?before=${next}&limit=1`));
      assert.deepEqual(texts(rest), [`line ${99 - entries.length}`]);
    });

    test("saving site data leaves no requests of its own", async () => {
      await using other = await Site.start({ host: "localhost" });
      await agent.call("navigate", { url: other.page(`<script>localStorage.a = 1</script>`).url });
      await agent.call("navigate", { url: puppet.page.url });
      await agent.call("save_site_data");
      assert.doesNotMatch(JSON.stringify(await whole(agent, "network")), /gridwright/);
    });

    test("entries outlive the browser, up to its last moment", async () => {
      await agent.script(`console.log("last")`);
      await agent.call("end_browser");
      const listing = await read(agent, "console");
      assert.deepEqual([texts(listing)[0], listing.capturing, listing.gaps], ["last", false, []]);
    });
  });
}

test("a bad parameter is refused by name, and an empty listing says how to start", async () => {
  const agent = server.http();
  for (const [route, cause] of [
    ["console?level=loud", /level must be one of debug, info, warn, error/],
    ["network?filter=css", /filter must be one of all, failed, xhr/],
    ["network?limit=-1", /limit must be a whole number/],
    ["network/x", /id must be a whole number/],
  ] as const) {
    const { status, json } = await agent.request("GET", `/browser/${route}`);
    assert.equal(status, 400);
    assert.match(json.error, cause);
  }
  assert.match((await read(agent, "network")).note, /open_session\(capture=true\)/);
});

test("network_body costs under 70 tokens of the tool list", async () => {
  const { tools } = await (await server.mcp()).client.listTools();
  const cost = tokens(JSON.stringify(tools.find(({ name }) => name === "network_body")));
  assert.ok(cost < 70, `${cost} tokens`);
});
