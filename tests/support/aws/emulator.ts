import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import path from "node:path";
import { AwsClient } from "aws4fetch";
import { Child, type Env } from "../child.ts";
import type { Json } from "../json.ts";
import { CACHE, ROOT } from "../programs.ts";
import { freePort, Resource, scratch } from "../resource.ts";
import { readTemplate } from "./template.ts";

const REGION = "us-east-1";

/** The name in a request's signature, the prefix of its target, and its JSON protocol's version. */
const SERVICES = {
  dynamodb: ["DynamoDB_20120810", "1.0"],
  secretsmanager: ["secretsmanager", "1.1"],
  logs: ["Logs_20140328", "1.1"],
} as const;

/** One of the commands that infra/setup/aws.sh installs. */
export const awsTool = (...parts: string[]): string => path.join(CACHE, "aws", ...parts);

/** The whole environment of an AWS client: dummy keys, and no way to reach AWS or a developer's own profile. */
export function awsEnv(endpoint: string): Env {
  return {
    PATH: process.env.PATH,
    HOME: scratch("home"),
    AWS_ENDPOINT_URL: endpoint,
    AWS_REGION: REGION,
    AWS_DEFAULT_REGION: REGION,
    AWS_ACCESS_KEY_ID: "test",
    AWS_SECRET_ACCESS_KEY: "test",
    AWS_EC2_METADATA_DISABLED: "true",
  };
}

/** An AWS emulator, and a client for it. */
export class Emulator extends Resource {
  readonly url: string;
  readonly #child?: Child;
  readonly #client = new AwsClient({ accessKeyId: "test", secretAccessKey: "test", region: REGION, retries: 0 });

  /** With no child, an emulator that someone else runs. */
  constructor(url: string, child?: Child) {
    super();
    this.url = url;
    this.#child = child;
  }

  /** ministack, with `env` laid over its settings. */
  static async start(env: Env = {}): Promise<Emulator> {
    const port = await freePort();
    const url = `${env.USE_SSL ? "https" : "http"}://127.0.0.1:${port}`;
    const child = new Child(path.join(ROOT, "infra/local/emulator.sh"), ["ministack", String(port), scratch("aws")], {
      env: { ...awsEnv(url), GRIDWRIGHT_CACHE: CACHE, ...env },
    });
    const emulator = new Emulator(url, child);
    await child.until("the emulator answered", () => emulator.isUp());
    return emulator;
  }

  isUp(): Promise<boolean> {
    return fetch(`${this.url}/_localstack/health`).then(
      (reply) => reply.ok,
      () => false,
    );
  }

  async request(service: string, route: string, init: RequestInit = {}): Promise<Response> {
    const reply = await this.#client.fetch(this.url + route, { ...init, aws: { service } });
    if (!reply.ok) assert.fail(`${service} ${route} answered ${reply.status}: ${await reply.text()}`);
    return reply;
  }

  async call(service: keyof typeof SERVICES, action: string, input: Json): Promise<Json> {
    const [prefix, version] = SERVICES[service];
    const headers = { "x-amz-target": `${prefix}.${action}`, "content-type": `application/x-amz-json-${version}` };
    return (await this.request(service, "/", { method: "POST", headers, body: JSON.stringify(input) })).json();
  }

  /** A new table, as the template declares it, and a new bucket. Gives the variables that name them. */
  async createStores(): Promise<{ RECORDS_TABLE: string; BLOBS_BUCKET: string }> {
    const name = `gridwright-${randomBytes(4).toString("hex")}`;
    const { BillingMode, AttributeDefinitions, KeySchema, GlobalSecondaryIndexes } =
      readTemplate().Resources.Records.Properties;
    await this.call("dynamodb", "CreateTable", {
      TableName: name,
      BillingMode,
      AttributeDefinitions,
      KeySchema,
      GlobalSecondaryIndexes,
    });
    await this.request("s3", `/${name}`, { method: "PUT" });
    return { RECORDS_TABLE: name, BLOBS_BUCKET: name };
  }

  async items(table: string): Promise<Json[]> {
    return (await this.call("dynamodb", "Scan", { TableName: table })).Items;
  }

  async objectKeys(bucket: string): Promise<string[]> {
    const listing = await (await this.request("s3", `/${bucket}?list-type=2`)).text();
    return [...listing.matchAll(/<Key>(.*?)<\/Key>/g)].map(([, key]) => key);
  }

  async stop(): Promise<void> {
    this.#child?.killGroup();
    await this.#child?.exited;
  }
}
