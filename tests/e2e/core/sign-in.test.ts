import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { kept } from "../../support/hooks.ts";
import {
  ACCOUNT,
  type Agent,
  type Args,
  BROWSERS,
  ERAS,
  HttpAgent,
  lines,
  ref,
  Server,
  Site,
  StdioAgent,
  todoApp,
  TOKENS,
} from "../../support/index.ts";

const app = todoApp(await kept(Site.start()));
const servers = {
  "local drivers": await kept(Server.start({ grid: false })),
  "a Grid": await kept(Server.start({ grid: true })),
};

async function signIn(agent: Agent, options: Args) {
  const before = app.signIns();
  const opened = await agent.call("open_session", { ...options, url: app.url });
  assert.equal(opened.browser, options.browser ?? "chrome");
  assert.equal(opened.title, "Sign in");
  assert.match(
    await agent.script("return navigator.userAgent"),
    opened.browser === "chrome" ? /Chrome\// : /Firefox\//,
  );

  const form = await agent.call("outline");
  assert.equal(
    (await agent.call("write", { selector: ref(form, '"Username"'), text: ACCOUNT.user })).value,
    ACCOUNT.user,
  );
  const typed = await agent.attempt("write", { selector: ref(form, '"Password"'), text: ACCOUNT.password });
  assert.ok(typed.ok && !typed.text.includes(ACCOUNT.password), typed.text);
  const landed = await agent.call("interact", { action: "click", selector: ref(form, 'button "Sign in"') });
  assert.equal(app.signIns(), before + 1);
  assert.equal(landed.title, "Dashboard");
  assert.match(lines(landed).join("\n"), /link "Todos"/);

  const read = await agent.call("extract");
  assert.match(read.block ?? read.text, /Welcome, ada/);
  const shot = await agent.call("screenshot");
  const png = Buffer.from(shot.image, "base64");
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [shot.width, shot.height]);
  await agent.call("end_browser");
}

for (const [source, server] of Object.entries(servers)) {
  for (const [index, browser] of BROWSERS.entries()) {
    const era = ERAS[index];
    test(`the SDK's client (${era}) signs in with a headful ${browser} on ${source}`, async () => {
      const agent = await server.mcp({ era });
      assert.equal(agent.client.getNegotiatedProtocolVersion(), era);
      await signIn(agent, { browser });
    });
  }

  test(`curl signs in on ${source}`, async () => {
    const agent = new HttpAgent("curl", async (method, path, { body } = {}) => {
      // As people type it: --data alone, which labels the JSON as a form.
      const data = body ? ["--data", JSON.stringify(body)] : [];
      const headers = ["-H", `Authorization: Bearer ${TOKENS.caller}`, "-H", "X-Workspace: curl"];
      const args = [
        "--silent",
        "--noproxy",
        "*",
        "--fail-with-body",
        "-X",
        method,
        ...headers,
        ...data,
        server.url + path,
      ];
      const { stdout } = await promisify(execFile)("curl", args, { maxBuffer: 2 ** 26 });
      server.leaks.inspect("result", stdout);
      return {
        ok: true,
        status: 200,
        headers: new Headers(),
        bytes: Buffer.from(stdout),
        text: stdout,
        json: JSON.parse(stdout),
      };
    });
    await signIn(agent, { headless: true });
  });
}

for (const [index, browser] of BROWSERS.entries()) {
  const era = ERAS.toReversed()[index];
  test(`the SDK's client (${era}) signs in with ${browser} over stdio`, async () => {
    await using agent = await StdioAgent.start({ workspace: "piped", era });
    await signIn(agent, { browser, headless: true });
  });
}
