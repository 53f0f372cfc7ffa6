import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, refusalOf, Server, Site, TARGET } from "../../support/index.ts";

const site = await kept(Site.start());
const server = await kept(Server.start());
const home = site.page("<title>Home</title><input aria-label=Note>");
const agent = server.http();
const mcp = await server.mcp({ workspace: agent.workspace });
await agent.open({ url: home.url });

const post = async (body: string | Buffer) => refusalOf(await agent.request("POST", "/browser/script", { body }));

describe("loose input", () => {
  test("is taken where it has one meaning", async () => {
    const opened = await mcp.call("open_session", {
      browser: "Chrome",
      headless: "true",
      width: "1280",
      height: 720,
      version: "",
      insecure: null,
      capabilities: "{}",
      url: home.url.replace("http://", ""),
    });
    assert.deepEqual(
      [opened.browser, opened.width, opened.settings.headless, opened.url],
      ["chrome", 1280, true, home.url],
    );
    assert.equal(
      (await agent.call("write", { selector: '{"css": "input"}', text: 1234, submit: "false" })).value,
      "1234",
    );
  });

  test("no body means no arguments, and a BOM is skipped", async () => {
    assert.equal((await agent.request("POST", "/browser/outline")).json.title, "Home");
    assert.equal((await post('\uFEFF{"script": "return 1"}\r\n')).result, 1);
  });

  test("an unknown argument is refused with the nearest name", async () => {
    assertError(await agent.refused("open_session", { hedless: true }), "400", "hedless", "headless");
    assert.match((await mcp.refused("outline", { selecter: "input" })).error, /selecter.*selector/);
  });

  test("a wrong or missing argument is refused by name", async () => {
    for (const args of [
      { width: "wide" },
      { width: -5 },
      { width: 1e12 },
      { headless: "perhaps" },
      { script_timeout: [] },
    ]) {
      assertError(await agent.refused("open_session", args), "400", Object.keys(args)[0]);
    }
    assertError(await agent.refused("execute_script"), "400", "script");
    assertError(await agent.refused("interact", { action: "tickle", selector: "input" }), "400", "click");
    assertError(
      await agent.refused("interact", { action: "click", selector: "input", wait_timeout: 241 }),
      "400",
      "wait_timeout",
      "240",
    );
  });

  test("a body that is not a JSON object is a 400", async () => {
    // cargo-lambda's gateway fails on a body that is not UTF-8 before a function sees it.
    const notUtf8 = TARGET === "functions" ? [] : [Buffer.from([0x7b, 0xff, 0x7d])];
    for (const body of ['{"script": ', "[1]", "7", ...notUtf8]) assertError(await post(body), "400", /JSON|object/);
  });

  test("only http, https and about:blank load", async () => {
    for (const url of [
      "file:///gridwright-absent",
      "javascript:void(0)",
      "data:text/html,hi",
      "chrome://version",
      "about:version",
      `view-source:${home.url}`,
    ]) {
      assertError(await agent.refused("navigate", { url }), "400", /http/);
    }
    assert.equal((await agent.call("navigate", { url: "about:blank" })).url, "about:blank");
    await agent.call("navigate", { url: home.url });
  });
});

describe("limits", () => {
  const padded = (bytes: number) => JSON.stringify({ script: "return 1 //".padEnd(bytes, "x") });

  test("JSON up to 1 MiB is taken, and more is a 413", async () => {
    assert.equal((await post(padded(2 ** 20 - 100))).result, 1);
    assertError(await post(padded(2 ** 20 + 1)), "413", /1 MiB/);
    assert.equal(
      (await mcp.refused("execute_script", JSON.parse(padded(2 ** 20 + 1)))).code,
      (await post(padded(2 ** 20 + 1))).code,
    );
  });

  test("nesting past 64 is a 413, however deep", async () => {
    for (const depth of [65, 100_000]) {
      const body = `{"capabilities": {"a:b": ${"[".repeat(depth)}${"]".repeat(depth)}}}`;
      assertError(refusalOf(await agent.request("POST", "/browser", { body })), "413", "64");
    }
  });
});

describe("errors", () => {
  test("over MCP one is a tool result with the same JSON as over HTTP", async () => {
    const args = { script: "throw new Error('boom')" };
    const { status, ...overHttp } = await agent.refused("execute_script", args);
    assertError({ ...overHttp, status }, "400", "boom");
    assert.deepEqual((await mcp.attempt("execute_script", args)).json, overHttp);
  });

  test("an unknown route or method answers in the same form", async () => {
    assertError(refusalOf(await agent.request("POST", "/browser/nonsense")), "404");
    assertError(refusalOf(await agent.request("GET", "/browser/outline")), "405");
  });
});
