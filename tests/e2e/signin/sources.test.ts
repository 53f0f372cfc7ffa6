import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { isDynamoDb } from "../../support/aws/usage.ts";
import { kept } from "../../support/hooks.ts";
import { type Json, secretsFolder, Server, Site } from "../../support/index.ts";
import type { FunctionsTarget } from "../../support/targets/functions.ts";
import { assertNotStored } from "../../support/stored.ts";
import { forbidTraces, MARK, PASSWORD, secret, SEED, TRACES } from "./fixtures.ts";

const shop = await kept(Site.start());
const echoing = () => shop.page(`<input id="pw" type="password" oninput="report(document.title = this.value)">`);
const otp = `otpauth://totp/Shop?secret=${SEED}`;
const LISTED = {
  name: "shop",
  description: "Our shop",
  keys: ["otp", "password"],
  codes: ["otp"],
  origins: [shop.origin],
};

describe("where secrets come from", { concurrency: true }, () => {
  test("folders, as Windows saves them, with the first winning and each key limited to its grant", async () => {
    const windows = (text: string) => `\uFEFF${text}\r\n`;
    const files = {
      password: PASSWORD,
      otp,
      _description: "Our shop",
      _allowed_urls: `\r\n${shop.origin.toUpperCase()}/\r\n`,
    };
    const first = secretsFolder({
      shop: Object.fromEntries(Object.entries(files).map(([key, text]) => [key, windows(text)])),
    });
    const second = secretsFolder({ shop: { other: "x" }, bank: { pin: "1234\n\n", _allowed_urls: shop.origin } });
    await using server = await Server.start({ env: { SECRETS_DIRS: `${first}:${second}` } });
    forbidTraces(server);
    const all = { secrets: [{ name: "bank", keys: ["pin"], origins: [shop.origin] }, LISTED] };
    assert.deepEqual((await server.request("GET", "/secrets")).json, all);
    assert.deepEqual((await server.request("GET", "/admin/secrets")).json, all);

    const body = { name: "shopper", workspaces: ["*"], secrets: ["sh*"] };
    const minted = (await server.request("POST", "/admin/keys", { body })).json;
    const agent = await server.mcp({ token: minted.key });
    assert.deepEqual(await agent.call("read_resource", { uri: "secret://secrets" }), { secrets: [LISTED] });

    const page = echoing();
    await agent.open({ url: page.url });
    const refusal = async (args: Json, by = agent) => (await by.refused("write", { selector: "#pw", ...args })).error;
    assert.match(await refusal({ secret: secret("pin", "bank") }), /not granted/);
    assert.match(await refusal({ secret: secret("pin", "shed") }), /no secret shed/);
    assert.match(await refusal({ secret: secret("_allowed_urls") }), /it has otp, password/);
    assert.match(await refusal({ secret: secret("password", "shop/../shop") }), /no secret/);
    assert.match(await refusal({ secret: secret(), text: "a" }), /not both/);
    assert.match(
      await refusal({ secret: secret("pin", "bank") }, await server.mcp({ workspace: agent.workspace })),
      /blank line/,
    );
    assert.equal((await agent.call("write", { selector: "#pw", secret: secret() })).title, MARK);
    assert.deepEqual(await page.reported(), [PASSWORD]);
  });

  test("a typed value is scrubbed after a rotation and a restart, or else the reply is withheld", async () => {
    const SECRETS_DIRS = secretsFolder({ shop: { password: PASSWORD, _allowed_urls: shop.origin } });
    await using server = await Server.start({ grid: true, env: { SECRETS_DIRS, LINK_KEY: "first-key" } });
    forbidTraces(server);
    const agent = server.http();
    await agent.open({ url: echoing().url });
    await agent.call("write", { selector: "#pw", secret: secret() });

    await server.target.restart({ LINK_KEY: "second-key" });
    assert.equal((await agent.call("outline")).title, MARK);
    rmSync(path.join(SECRETS_DIRS, "shop"), { recursive: true });
    await server.target.restart();
    assert.equal((await agent.call("outline")).title, MARK, "it was sealed again with the second key");
    await server.target.restart({ LINK_KEY: "third-key" });
    const { status, code } = await agent.refused("outline");
    assert.deepEqual([status, code], [503, "reply_withheld"]);
    await server.target.restart({ LINK_KEY: "second-key" });
    assert.equal((await agent.call("outline")).title, MARK);
  });

  test("a download is scrubbed whatever its name, and an upload before it is cut", async () => {
    const SECRETS_DIRS = secretsFolder({ shop: { password: PASSWORD, _allowed_urls: shop.origin } });
    await using server = await Server.start({ env: { SECRETS_DIRS } });
    forbidTraces(server);
    const exported = shop.page((_, response) => {
      response
        .writeHead(200, {
          "content-type": "application/octet-stream",
          "content-disposition": "attachment; filename=credentials",
        })
        .end(PASSWORD);
    });
    const agent = server.http();
    await agent.open({ url: shop.page(`<input id="pw" type="password"><a href="${exported.url}">Export</a>`).url });
    await agent.call("write", { selector: "#pw", secret: secret() });
    const [download] = (await agent.call("interact", { action: "click", selector: "a" })).downloads;
    assert.deepEqual([download.name, await (await fetch(download.url)).text()], ["credentials", MARK]);

    const { url, uri } = (await agent.request("GET", "/files/uploads/notes.txt/link")).json;
    await fetch(url, { method: "PUT", body: "x".repeat(5990) + PASSWORD });
    const part = async (offset: string) =>
      (await agent.request("GET", uri.replace("workspace:/", ""), { query: { offset } })).json.text;
    assert.equal((await part("0")) + (await part("6000")), "x".repeat(5990) + MARK);
  });

  test("Secrets Manager, under a prefix, at no further cost to an action once a process has the values", async () => {
    await using server = await Server.start({ target: "functions", env: { SECRETS_PREFIX: "team/" } });
    const { emulator, aws } = server.target as FunctionsTarget;
    forbidTraces(server);
    const shopSecret = JSON.stringify({
      password: PASSWORD,
      otp,
      _description: "Our shop",
      _allowed_urls: [shop.origin],
    });
    for (const [Name, SecretString] of [
      ["team/shop", shopSecret],
      ["team/plain", PASSWORD],
      ["other/shop", shopSecret],
    ]) {
      await emulator.call("secretsmanager", "CreateSecret", { Name, SecretString });
    }
    const plain = {
      name: "plain",
      keys: [],
      origins: [],
      problems: ["it must be a JSON object of keys and their values"],
    };
    assert.deepEqual((await server.request("GET", "/secrets")).json, { secrets: [plain, LISTED] });

    const [agent, page] = [server.http(), echoing()];
    await agent.open({ url: page.url });
    assert.equal(
      (await agent.refused("write", { selector: "#pw", secret: secret("password", "a b") })).code,
      "not_found",
    );
    {
      using _ = aws.inject((sent) => isDynamoDb(sent) && sent.body.includes('"typed"'), "refuse");
      assert.equal((await agent.refused("write", { selector: "#pw", secret: secret() })).status, 503);
    }
    assert.equal((await agent.call("write", { selector: "#pw", secret: secret() })).title, MARK);
    assert.deepEqual(await page.reported(), [PASSWORD]);

    await emulator.call("secretsmanager", "DeleteSecret", { SecretId: "team/shop", ForceDeleteWithoutRecovery: true });
    const before = aws.exchanges.length;
    for (let call = 0; call < 8; call++) assert.equal((await agent.call("outline")).title, MARK);
    // Three processes take calls in turn, and one of them did the typing.
    const reads = aws.exchanges.slice(before).filter((sent) => sent.body.includes('"sk":{"S":"typed"}'));
    assert.ok(reads.length >= 1 && reads.length <= 2, `${reads.length} reads`);
    await assertNotStored(server, TRACES);
  });
});
