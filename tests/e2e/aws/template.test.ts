import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { awsEnv, awsTool } from "../../support/aws/emulator.ts";
import { FUNCTIONS, readTemplate, resourcesOfType } from "../../support/aws/template.ts";
import { Child, freePort, type Json, ROOT, scratch } from "../../support/index.ts";

// Linters pass a SAM event with a misspelt property, so these tests read what the transform makes of the template.
// shared/src/aws/template_routes.rs holds the template's routes to the code's own table.
const env = awsEnv(`http://127.0.0.1:${await freePort()}`);
const translated: Json = JSON.parse(
  execFileSync(awsTool("sam/bin/python"), [path.join(ROOT, "tests/support/aws/translate.py")], {
    env,
    input: JSON.stringify(readTemplate()),
    encoding: "utf8",
    stdio: "pipe",
  }),
);
const properties = (id: string): Json => translated.Resources[id].Properties;

test("the translated template and the Grid's template pass cfn-lint", async () => {
  const file = path.join(scratch("lint"), "translated.json");
  writeFileSync(file, JSON.stringify(translated, null, 1));
  await using lint = new Child(awsTool("bin/cfn-lint"), [file, path.join(ROOT, "infra/grid/fargate.yaml")], { env });
  assert.equal(await lint.exited, 0, lint.stdout + lint.stderr);
});

test("every function in the workspace is deployed", () => {
  const crates = readdirSync(path.join(ROOT, "functions")).filter((name) => name !== "local");
  assert.deepEqual(FUNCTIONS.map(({ name }) => name).sort(), crates.sort());
});

test("each route streams exactly when its function does, and for as long as the function may run", () => {
  const streaming = FUNCTIONS.filter(({ responseMode }) => responseMode === "stream").map(({ name }) => name);
  assert.deepEqual(streaming.sort(), ["actions", "admin", "mcp", "open_session"]);
  const operations = Object.values<Json>(properties("Api").Body.paths).flatMap(Object.keys);
  assert.equal(operations.length, FUNCTIONS.flatMap(({ routes }) => routes).length);
  for (const { id, responseMode, routes } of FUNCTIONS) {
    for (const route of routes) {
      const integration =
        properties("Api").Body.paths[route.path][route.method.toLowerCase()]["x-amazon-apigateway-integration"];
      const { responseTransferMode, timeoutInMillis, uri } = integration;
      const [version, operation] =
        /path\/([\d-]+)\/functions\/\$\{(?:\w+)\.Arn\}\/(.*)/.exec(uri["Fn::Sub"])?.slice(1) ?? [];
      assert.ok(uri["Fn::Sub"].includes(`{${id}.Arn}`));
      assert.deepEqual(
        [responseTransferMode, timeoutInMillis, version, operation],
        responseMode === "stream"
          ? ["STREAM", properties(id).Timeout * 1000, "2021-11-15", "response-streaming-invocations"]
          : [undefined, undefined, "2015-03-31", "invocations"],
        `${route.method} ${route.path}`,
      );
    }
  }
});

test("the API is Regional, with one throttled stage", () => {
  assert.deepEqual(properties("Api").EndpointConfiguration, { Types: ["REGIONAL"] });
  const stages = resourcesOfType(translated, "AWS::ApiGateway::Stage");
  assert.deepEqual(
    stages.map(([, stage]) => stage.Properties.MethodSettings[0].ThrottlingRateLimit),
    [{ Ref: "RequestsPerSecond" }],
  );
});

test("the reaper runs every minute", () => {
  const rules = resourcesOfType(translated, "AWS::Events::Rule").map(([, { Properties }]) => [
    Properties.ScheduleExpression,
    Properties.Targets[0].Arn,
  ]);
  assert.deepEqual(rules, [["rate(1 minute)", { "Fn::GetAtt": ["ReapFunction", "Arn"] }]]);
});

/** The actions that a function's role is allowed by this template's own policies, each with its resources. */
function grants(id: string): string[] {
  assert.equal(properties(`${id}Role`).Policies, undefined);
  const policies: string[] = properties(`${id}Role`).ManagedPolicyArns.flatMap((arn: Json) => arn.Ref ?? []);
  const statements: Json[] = policies.flatMap((policy) => properties(policy).PolicyDocument.Statement);
  return statements
    .filter(({ Effect }) => Effect === "Allow")
    .flatMap(({ Action, Resource }) => [Action].flat().map((action) => `${action} ${JSON.stringify(Resource)}`));
}

test("the row's role only reads, and no files, and no role holds a wildcard or the other side's token", () => {
  for (const grant of grants("AdminRowFunction"))
    assert.match(grant, /^(dynamodb|secretsmanager):(Get|BatchGet|Query|List)/);
  for (const { id, name } of FUNCTIONS) {
    const granted = grants(id).join("\n").replace('secretsmanager:ListSecrets "*"', "");
    assert.equal(granted.includes("/secrets/*"), ["mcp", "actions", "admin"].includes(name), id);
    assert.doesNotMatch(granted, /:\*? |\* |"\*"/, id);
    assert.doesNotMatch(granted, name.startsWith("admin") ? /CallerToken/ : /AdminToken/, id);
  }
});

test("no credential is in a function's environment", () => {
  for (const { id } of FUNCTIONS) {
    const { Variables } = properties(id).Environment;
    assert.doesNotMatch(JSON.stringify(Variables), /GridUrl|resolve:|GRID_URL|_TOKEN|LINK_KEY/, id);
  }
});

test("stored data is private, recoverable, and outlives the stack", () => {
  for (const id of ["Records", "Blobs", "LinkKey"]) {
    const { DeletionPolicy, UpdateReplacePolicy } = translated.Resources[id];
    assert.deepEqual([DeletionPolicy, UpdateReplacePolicy], ["RetainExceptOnCreate", "Retain"]);
  }
  assert.equal(properties("Records").PointInTimeRecoverySpecification.PointInTimeRecoveryEnabled, true);
  assert.deepEqual(Object.values(properties("Blobs").PublicAccessBlockConfiguration), [true, true, true, true]);
  const expiring = properties("Blobs").LifecycleConfiguration.Rules.filter((rule: Json) => rule.ExpirationInDays);
  assert.deepEqual(
    expiring.map((rule: Json) => rule.Prefix),
    ["files/", "inbox/"],
  );
});

test("a node of the Grid has no AWS role, no public address and one browser", () => {
  const grid = readTemplate("infra/grid/fargate.yaml");
  for (const [id, { Properties }] of resourcesOfType(grid, "AWS::ECS::TaskDefinition")) {
    assert.equal(Properties.TaskRoleArn, undefined, id);
    const sessions = Properties.ContainerDefinitions[0].Environment.find(
      ({ Name }: Json) => Name === "SE_NODE_MAX_SESSIONS",
    );
    assert.equal(sessions?.Value, id === "HubTask" ? undefined : "1", id);
  }
  for (const [id, { Properties }] of resourcesOfType(grid, "AWS::ECS::Service")) {
    assert.equal(Properties.NetworkConfiguration.AwsvpcConfiguration.AssignPublicIp, "DISABLED", id);
  }
});
