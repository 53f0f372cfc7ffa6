import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { isDynamoDb } from "../../support/aws/usage.ts";
import { kept } from "../../support/hooks.ts";
import {
  type Exchange,
  type Fault,
  type HttpAgent,
  NEW_SESSION,
  type Refusal,
  Server,
  Site,
  until,
} from "../../support/index.ts";
import type { FunctionsTarget } from "../../support/targets/functions.ts";

const site = await kept(Site.start());
const server = await kept(Server.start({ target: "functions" }));
const { aws, emulator, env } = server.target as FunctionsTarget;
const page = site.page(`<script>clicks = 0</script><button onclick="clicks++">Pay</button>`);
const CLICK = { action: "click", selector: "button" };
const NEVER = new Promise(() => {});

async function opened(): Promise<HttpAgent> {
  const agent = server.http();
  await agent.open({ url: page.url });
  return agent;
}

const clicks = (agent: HttpAgent): Promise<number> => agent.script("return clicks");

// Faults name one workspace, so that the cases which wait out a timeout can do so together.
const records = (agent: HttpAgent) => (sent: Exchange) => isDynamoDb(sent) && sent.body.includes(agent.workspace);
const uploads = (agent: HttpAgent) => (sent: Exchange) =>
  sent.line.startsWith("PUT") && sent.line.includes(agent.workspace);

function assertUnavailable({ status, code, error }: Refusal, expected: string, wording: RegExp): void {
  assert.deepEqual([status, code], [503, expected], error);
  assert.match(error, wording);
  assert.doesNotMatch(error, /127\.0\.0\.1|arn:|gridwright-[0-9a-f]{8}/);
}

const dynamoError = (status: number, type: string): Fault => ({
  status,
  body: { __type: `com.amazonaws.dynamodb.v20120810#${type}`, message: "about arn:aws:dynamodb:us-east-1:0:table/x" },
});
const s3Error = (status: number, code: string): Fault => ({ status, body: `<Error><Code>${code}</Code></Error>` });

describe("with one workspace's requests failing", { concurrency: 3 }, () => {
  test("S3 hanging is a 503", async () => {
    await using agent = await opened();
    using _ = aws.inject(uploads(agent), { slow: NEVER });
    assertUnavailable(await agent.refused("screenshot"), "store_unavailable", /S3 did not answer in time/);
  });

  test("DynamoDB losing every reply is a 503, and the click is not sent", async () => {
    await using agent = await opened();
    {
      using _ = aws.inject(records(agent), "cut");
      assertUnavailable(await agent.refused("interact", CLICK), "store_unavailable", /connection to DynamoDB failed/);
    }
    assert.equal(await clicks(agent), 0);
  });

  test("DynamoDB refusing or hanging is a 503 that names the cause, and the click is not sent", async () => {
    await using agent = await opened();
    const faults: [Fault, RegExp][] = [
      ["refuse", /connection to DynamoDB failed/],
      [dynamoError(400, "ThrottlingException"), /DynamoDB answered ThrottlingException/],
      [dynamoError(400, "AccessDeniedException"), /DynamoDB answered AccessDeniedException/],
      [dynamoError(500, "InternalServerError"), /DynamoDB answered InternalServerError/],
      [{ slow: NEVER }, /DynamoDB did not answer in time/],
    ];
    for (const [fault, wording] of faults) {
      using _ = aws.inject(records(agent), fault);
      assertUnavailable(await agent.refused("interact", CLICK), "store_unavailable", wording);
    }
    assert.equal(await clicks(agent), 0);
  });

  test("a write that landed but lost its reply counts, and the click happens once", async () => {
    await using agent = await opened();
    const seen = new Set<string>();
    const firstAttempts = (sent: Exchange): boolean =>
      records(agent)(sent) && !seen.has(sent.body) && !!seen.add(sent.body);
    {
      using _ = aws.inject(firstAttempts, "cut");
      assert.equal((await agent.call("interact", CLICK)).previous_call, undefined);
    }
    assert.ok(seen.size >= 2);
    assert.equal(await clicks(agent), 1);
  });

  test("DynamoDB failing after the click says that it ran", async () => {
    await using agent = await opened();
    let requests = 0;
    {
      using _ = aws.inject((sent) => records(agent)(sent) && ++requests > 1, "refuse");
      assertUnavailable(await agent.refused("interact", CLICK), "not_recorded", /the call ran/);
    }
    assert.equal(await clicks(agent), 1);
  });

  test("the Grid hanging is a 503, and the click is not sent", async () => {
    await using agent = await opened();
    const { session_id } = await server.row(agent.workspace);
    {
      using _ = server.proxy.inject(new RegExp(`^UPGRADE /session/${session_id}/`), { slow: NEVER });
      assertUnavailable(await agent.refused("interact", CLICK), "grid_unavailable", /in time/);
    }
    assert.equal(await clicks(agent), 0);
  });

  test("S3 refusing is a 503, and a lost reply leaves one file", async () => {
    await using agent = await opened();
    const faults: [Fault, RegExp][] = [
      ["refuse", /connection to S3 failed/],
      [s3Error(503, "SlowDown"), /S3 answered SlowDown/],
      [s3Error(403, "AccessDenied"), /S3 answered AccessDenied/],
    ];
    for (const [fault, wording] of faults) {
      using _ = aws.inject(uploads(agent), fault);
      assertUnavailable(await agent.refused("screenshot"), "store_unavailable", wording);
    }
    aws.inject(uploads(agent), "cut", 1);
    await agent.call("screenshot", { filename: "lost.png" });
    aws.inject(uploads(agent), s3Error(409, "ConditionalRequestConflict"), 1);
    await agent.call("screenshot", { filename: "raced.png" });
    const keys = (await emulator.objectKeys(env.BLOBS_BUCKET ?? "")).filter((key) => key.includes(agent.workspace));
    assert.deepEqual(
      keys.map((key) => key.split("/").at(-1)),
      ["lost.png", "raced.png"],
    );
  });
});

test("a browser whose record could not be written is quit", async () => {
  const [agent, before] = [server.http(), server.sessionIds().length];
  using _ = aws.inject(
    (sent) => records(agent)(sent) && server.sessionIds().length > before,
    dynamoError(500, "InternalServerError"),
  );
  const refusal = await agent.refused("open_session", { headless: true });
  assert.equal(refusal.status, 503, refusal.error);
  const [made, ...others] = server.sessionIds().slice(before);
  assert.deepEqual(others, []);
  // Checked at once: a function that has replied is frozen, and could quit nothing later.
  assert.equal(server.proxy.seen(new RegExp(`^DELETE /session/${made}$`)).length, 1);
  await until("its slot was free", async () => !(await server.grid.sessions()).includes(made));
});

test("the Grid refusing is a 503, and the click is not sent", async () => {
  await using agent = await opened();
  {
    using _ = server.proxy.inject(/./, "refuse");
    assertUnavailable(await agent.refused("interact", CLICK), "grid_unavailable", /connection to the browser/);
    assert.equal((await server.request("GET", "/ready")).status, 503);
  }
  assert.equal(await clicks(agent), 0);
});

test("the Grid cut in the middle of a click is a 503, and the click is not repeated", async () => {
  await using agent = await opened();
  server.proxy.inject(/^WS Input\.dispatchMouseEvent/, "cut", 1);
  assertUnavailable(await agent.refused("interact", CLICK), "outcome_unknown", /not repeated/);
  assert.equal(await clicks(agent), 1);
});

test("an open that the Grid refuses, or never answers, is a 503 and is asked for once", async () => {
  await server.target.restart({ GRID_OPEN_TIMEOUT: "2" });
  for (const [fault, code] of [
    ["refuse", "grid_unavailable"],
    [{ slow: NEVER }, "no_node_took"],
  ] as const) {
    const before = server.asked().length;
    using _ = server.proxy.inject(NEW_SESSION, fault);
    const refusal = await server.http().refused("open_session", { headless: true });
    assert.deepEqual([refusal.status, refusal.code, server.asked().length], [503, code, before + 1], refusal.error);
  }
});

test("a flow that is saved again while it moves to global keeps its new text", async () => {
  const agent = server.http();
  const save = (description: string) =>
    agent.call("save_flow", { name: "moved", yaml: `{description: ${description}, steps: [{tool: outline}]}` });
  await save("first");
  const [copy, saved] = [/^PUT .*\/flows\/global\//, Promise.withResolvers()];
  aws.inject(copy, { slow: saved.promise }, 1);
  const moving = server.request("POST", `/admin/workspaces/${agent.workspace}/flows/moved/global`, { body: {} });
  await until("the copy had begun", () => aws.seen(copy).length > 0);
  saved.resolve(await save("second"));
  assert.ok((await moving).ok);
  const described = async (reader: HttpAgent) => (await reader.request("GET", "/flows/moved")).json.description;
  assert.deepEqual([await described(agent), await described(server.http())], ["second", "first"]);
});
