// The guide for agents is served and installed whole, and what it says of the product is true.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { kept } from "../../support/hooks.ts";
import {
  type Args,
  freePort,
  gridFailure,
  loseBrowser,
  NEW_SESSION,
  type Refusal,
  ROOT,
  run,
  scratch,
  Server,
  Site,
  until,
} from "../../support/index.ts";

const site = await kept(Site.start());
const server = await kept(Server.start({ grid: true }));
const agent = await server.mcp();

function filesIn(folder: string): Record<string, string> {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => /\.\w+$/.test(name));
  return Object.fromEntries(names.map((name) => [name, readFileSync(path.join(folder, name), "utf8")]));
}
const skill = filesIn(path.join(ROOT, "shared/skill"));
const whole = Object.values(skill).join("\n");
const troubleshooting = skill["references/troubleshooting.md"];
const matches = (text: string, pattern: RegExp): string[][] =>
  [...text.matchAll(pattern)].map((match) => match.slice(1));

test("every page is linked, served and installed", async () => {
  const linked = matches(skill["SKILL.md"], /\]\((.+?)\)/g).flat();
  assert.deepEqual(["SKILL.md", ...linked].sort(), Object.keys(skill).sort());
  assert.equal(parse(skill["SKILL.md"].split("---")[1]).name, "gridwright");
  for (const [name, text] of Object.entries(skill)) {
    const uri = `skill://gridwright/${name}`;
    assert.deepEqual((await agent.client.readResource({ uri })).contents, [{ uri, text, mimeType: "text/markdown" }]);
  }
  const skills = scratch("skills");
  assert.equal((await run(["skill", skills], {})).code, 0);
  assert.deepEqual(filesIn(path.join(skills, "gridwright")), skill);
});

test("the tools, arguments, resources and codes that it names exist, and its sample flow is sound", async () => {
  const prompts = Object.values(filesIn(path.join(ROOT, "shared/prompts"))).join("\n");
  const { tools } = await agent.client.listTools();
  for (const [name, args] of matches(whole + prompts, /`(\w+)\((.*?)\)`/g)) {
    const known = tools.find((tool) => tool.name === name)?.inputSchema.properties ?? assert.fail(`no tool ${name}`);
    for (const [argument] of matches(args.replace(/"[^"]*"/g, ""), /(?:^|, )(\w+)/g))
      assert.ok(argument in known, `${name} takes no ${argument}`);
  }
  const { resources } = await agent.call("read_resource");
  for (const [uri] of matches(whole + prompts, /`((?:workspace|secret|flow):\/\/\w+)/g))
    assert.ok(
      resources.some((resource: { uri: string }) => resource.uri.startsWith(uri)),
      uri,
    );
  const errors = Object.values(filesIn(path.join(ROOT, "shared/src/error"))).join("\n");
  for (const [code] of matches(troubleshooting, /^\| `([a-z]+(?:_[a-z]+)*)` \|.*\|.*\|$/gm))
    assert.ok(errors.includes(`"${code}"`), code);
  for (const [yaml] of matches(whole, /```yaml\n(.*?)```/gs)) await agent.call("save_flow", { name: "sample", yaml });
});

test("each error that it quotes is one that the server really gives, with that code", async () => {
  const seen: Refusal[] = [];
  const refused = async (tool: string, args: Args = {}) => void seen.push(await agent.refused(tool, args));
  const gridSays = async (message: string, args: Args = {}) => {
    using _fault = server.proxy.inject(NEW_SESSION, gridFailure(message));
    await refused("open_session", args);
  };

  const refusedKeys = troubleshooting.split("| Refused key")[1].split("##")[0];
  for (const [keys, instead] of matches(refusedKeys, /^\| (`.*?) \| (.*) \|$/gm)) {
    for (const [key] of matches(keys, /`(.*?)`/g)) {
      await refused("open_session", { capabilities: { [key]: true } });
      for (const [option] of matches(instead, /`(.*?)`/g)) assert.ok(seen.at(-1)!.error.includes(`${option}=`), key);
    }
  }
  await refused("open_session", { capabilities: { "goog:chromeOptions": { args: ["--headless"] } } });
  await refused("open_session", { record: true });
  await gridSays("New session request timed out");
  await gridSays("invalid argument", { version: "1" });
  await gridSays("Chrome instance exited");
  await gridSays("Unable to find owning node for slot");
  await refused("outline");
  await refused("navigate", { url: "ftp://127.0.0.1/" });
  await refused("run_flow", { steps: [{ tool: "nothing" }] });

  const page = site.page(`<input><a href="#">Twin</a><a href="#">Twin</a><button disabled>Off</button>
    <button hidden id="hidden"></button><button id="ask" onclick="alert(1)">Ask</button>
    <p style="position: relative"><button id="under">Under</button><span style="position: absolute; inset: -9px">Lid</span>`);
  await agent.open();
  await refused("navigate", { url: `http://127.0.0.1:${await freePort()}/` });
  await agent.call("navigate", { url: page.url });
  for (const selector of ["#none", "text=Twin", "#under", "#hidden", "text=Off"])
    await refused("interact", { action: "click", selector, wait_timeout: 0 });
  await agent.call("interact", { action: "click", selector: "#ask" });
  await refused("extract");
  await agent.call("dialog");
  const gate = site.page(() => undefined);
  const cutShort = refused("execute_script", { script: `await fetch("${gate.url}")` });
  await until("the script to run", () => gate.visits.length);
  await loseBrowser(server);
  await cutShort;
  await refused("write", { selector: "input", text: "a" });

  const quotes = matches(troubleshooting, /^\| `(\w+)` \| `([^`]*)` \|.*\|$/gm);
  assert.ok(quotes.length > 15);
  const untrue = quotes.filter(
    ([code, quote]) => !seen.some((real) => real.code === code && real.error.includes(quote)),
  );
  assert.deepEqual(untrue, [], JSON.stringify(seen, null, 1));
});

test("the prompts are listed, carry their arguments as given, and refuse a missing one", async () => {
  const { prompts } = await agent.client.listPrompts();
  assert.deepEqual(
    prompts.map(({ name }) => name),
    ["build_flow", "repair_flow"],
  );
  const { messages } = await agent.client.getPrompt({ name: "build_flow", arguments: { goal: "Renew ${all} loans" } });
  assert.match(JSON.stringify(messages), /save_flow.*goal: Renew \$\{all\} loans/);
  await assert.rejects(agent.client.getPrompt({ name: "repair_flow" }), /name is required/);
});
