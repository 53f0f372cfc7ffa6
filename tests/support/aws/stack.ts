import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import tls from "node:tls";
import { promisify } from "node:util";
import { Child, type Env } from "../child.ts";
import type { Json } from "../json.ts";
import { program, ROOT } from "../programs.ts";
import { Resource, scratch } from "../resource.ts";
import { awsEnv, awsTool, Emulator } from "./emulator.ts";
import { FUNCTION_BINARIES } from "./lambda.ts";
import { FUNCTIONS, readTemplate, resourcesOfType } from "./template.ts";

const NAME = "gridwright-test";

/** The project's template, put into ministack by the project's deploy script, with IAM enforced and over HTTPS. */
export class Stack extends Resource {
  emulator!: Emulator;
  outputs: Record<string, string> = {};
  /** What the deploy printed. */
  printed = "";
  url = "";
  #env: Env = {};

  static async deploy(gridUrl: string): Promise<Stack> {
    const stack = new Stack();
    const folder = scratch("stack");
    const trust = trustNewCertificate(folder);
    const zips = FUNCTIONS.map(({ name }) => zipFunction(name, path.join(folder, "target/lambda", name)));
    [stack.emulator] = await Promise.all([Emulator.start({ AUTH: "true", USE_SSL: "1", ...trust }), ...zips]);
    stack.#env = { ...awsEnv(stack.emulator.url), ...trust };

    const template = path.join(folder, "template.json");
    writeFileSync(template, JSON.stringify(withoutStreaming(readTemplate())));
    const site = path.join(folder, "site");
    mkdirSync(path.join(site, "assets"), { recursive: true });
    for (const file of ["index.html", "assets/app.js"]) writeFileSync(path.join(site, file), file);

    const architecture = `Architecture=${process.arch === "arm64" ? "arm64" : "x86_64"}`;
    stack.printed = await stack.run("deploy.py", ["--template", template, "--site", site, architecture], {
      GRID_URL: gridUrl,
    });
    const described = await stack.emulator.request("cloudformation", `/?Action=DescribeStacks&StackName=${NAME}`);
    for (const [, key, value] of (await described.text()).matchAll(
      /<OutputKey>(.*?)<\/OutputKey>\s*<OutputValue>(.*?)</g,
    ))
      stack.outputs[key] = value;
    stack.url = /MCP URL +(\S+)\/mcp/.exec(stack.printed)?.[1] ?? "";
    assert.ok(stack.url.startsWith(`${stack.emulator.url}/`), stack.printed);
    return stack;
  }

  /** One of the scripts in infra/aws, which must succeed. Gives what it printed. */
  async run(script: string, args: string[] = [], env: Env = {}): Promise<string> {
    const command = ["-B", path.join(ROOT, "infra/aws", script), "--stack", NAME, ...args];
    await using child = new Child(awsTool("sam/bin/python"), command, { env: { ...this.#env, ...env } });
    assert.equal(await child.exited, 0, child.stdout + child.stderr);
    return child.stdout + child.stderr;
  }

  async secret(output: string): Promise<Json> {
    return JSON.parse(
      (await this.emulator.call("secretsmanager", "GetSecretValue", { SecretId: this.outputs[output] })).SecretString,
    );
  }

  /** Writes the operator's settings. Links must name the emulator, where the template names AWS's host. */
  async configure(settings: Env): Promise<void> {
    const SecretString = JSON.stringify({ ...settings, PUBLIC_URL: this.url });
    await this.emulator.call("secretsmanager", "PutSecretValue", {
      SecretId: this.outputs.SettingsSecret,
      SecretString,
    });
  }

  async logs(): Promise<string> {
    const { events } = await this.emulator.call("logs", "FilterLogEvents", { logGroupName: this.outputs.LogGroup });
    return events.map((event: Json) => event.message).join("\n");
  }

  stop(): Promise<void> {
    return this.emulator.stop();
  }
}

/** The only change to the template: ministack answers 500 on a streamed route. */
function withoutStreaming(template: Json): Json {
  for (const [, { Properties }] of resourcesOfType(template, "AWS::Serverless::Function")) {
    Properties.Environment.Variables.RESPONSE_MODE &&= "buffer";
    for (const event of Object.values<Json>(Properties.Events ?? {})) {
      delete event.Properties.ResponseTransferMode;
      delete event.Properties.TimeoutInMillis;
    }
  }
  return template;
}

/** The bucket's policy refuses plain HTTP. Gives the variables with which the emulator serves, and its clients trust, a certificate. */
function trustNewCertificate(folder: string): Env {
  const [key, cert] = ["key.pem", "cert.pem"].map((file) => path.join(folder, file));
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=emulator".split(" ");
  const extensions = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=critical,CA:FALSE"];
  execFileSync(program("openssl"), [...request, ...extensions, "-keyout", key, "-out", cert], { stdio: "pipe" });
  tls.setDefaultCACertificates([readFileSync(cert, "utf8")]);
  return {
    MINISTACK_SSL_KEY: key,
    MINISTACK_SSL_CERT: cert,
    SSL_CERT_FILE: cert,
    AWS_CA_BUNDLE: cert,
    REQUESTS_CA_BUNDLE: cert,
  };
}

/** Stripped but not compressed, which is quickest. */
async function zipFunction(name: string, folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const run = (command: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)(command, args, { cwd: folder });
  await run(program("strip"), "-o", "bootstrap", path.join(FUNCTION_BINARIES, name));
  await run(
    awsTool("sam/bin/python"),
    "-c",
    "import zipfile\nwith zipfile.ZipFile('bootstrap.zip', 'w') as file: file.write('bootstrap')",
  );
}
