// A gridwright with a Grid of its own, and the ways to break them.

import { execFileSync } from "node:child_process";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import {
  BinaryTarget,
  type Exchange,
  type Fault,
  freePort,
  type Grid,
  Resource,
  scratch,
  Server,
  startGrid,
} from "../../support/index.ts";
import type { FunctionsTarget } from "../../support/targets/functions.ts";
import type { Random } from "../../support/stress/random.ts";
import { Relay } from "../relay.ts";

/** Seconds. Short, so that the run can wait for the reaper and the Grid to clear up. */
const IDLE_TIMEOUT = 30;
const GRID_TIMEOUT = 45;
const BUSY_FUNCTIONS = ["actions", "mcp"];
/** Beside the target's own, so that the callers meet at the leases and not in the gateway's queue. */
const MORE_INSTANCES = 9;

/** In the path of every profile and driver of this run, and of no other process on the machine. */
const OUR_FOLDER = path.dirname(scratch("mark")) + path.sep;

const isDynamoDb = ({ headers }: Exchange): boolean => `${headers["x-amz-target"]}`.startsWith("DynamoDB");
const isS3 = ({ headers }: Exchange): boolean => !headers["x-amz-target"];
const THROTTLES: [(exchange: Exchange) => boolean, Fault][] = [
  [
    isDynamoDb,
    {
      status: 400,
      body: { __type: "com.amazonaws.dynamodb.v20120810#ProvisionedThroughputExceededException", message: "" },
    },
  ],
  [isS3, { status: 503, body: "<Error><Code>SlowDown</Code></Error>", headers: { "content-type": "application/xml" } }],
  [() => true, "cut"],
  [() => true, { slow: 3500 }],
];

/** The main processes of this run's browsers. */
export function browserPids(): number[] {
  const table = execFileSync("ps", ["-Aww", "-o", "pid=,command="], { encoding: "utf8", maxBuffer: 2 ** 26 });
  const isOurs = (line: string): boolean =>
    ["--user-data-dir=", "-profile "].some((flag) => line.includes(flag + OUR_FOLDER));
  return table
    .split("\n")
    .filter((line) => isOurs(line) && !line.includes("--type="))
    .map((line) => parseInt(line));
}

export class Deployment extends Resource {
  server!: Server;
  #relay?: Relay;
  #slots = 0;
  readonly #owned = new AsyncDisposableStack();

  static async start(target: string, browsers: number): Promise<Deployment> {
    const deployment = new Deployment();
    // A crash can orphan a browser, which holds its slot until the Grid's timeout.
    deployment.#slots = browsers + 4;
    const grid = target !== "local" && (await deployment.#newGrid());
    if (grid) deployment.#relay = deployment.#owned.use(await new Relay(grid.url).start());
    const env = {
      GRID_URL: deployment.#relay?.url,
      LISTEN: `127.0.0.1:${await freePort()}`,
      LOCAL_MAX_BROWSERS: `${browsers}`,
      SESSION_IDLE_TIMEOUT: `${IDLE_TIMEOUT}`,
      REAPER_INTERVAL: "5",
    };
    deployment.server = await Server.start({ target, grid, env });
    if (target === "functions")
      for (let n = 0; n < MORE_INSTANCES; n++) BUSY_FUNCTIONS.forEach((name) => deployment.#addInstance(name));
    return deployment;
  }

  /** Each resolves once what it broke is back, as a supervisor would bring it back. */
  get faults(): Record<string, (random: Random) => Promise<void>> {
    return {
      "process killed": (random) => this.#killProcess(random),
      "browser killed": async (random) => {
        const pid = random.pick(browserPids());
        try {
          if (pid) process.kill(pid, "SIGKILL");
        } catch {
          // It had just gone by itself.
        }
      },
      "store throttled": (random) => this.#throttle(random),
      ...(this.#relay && { "Grid killed": () => this.#replaceGrid(this.#relay!) }),
    };
  }

  async stop(): Promise<void> {
    await this.server.stop().finally(() => this.#owned.disposeAsync());
  }

  async #newGrid(): Promise<Grid> {
    return this.#owned.use(
      await startGrid({ slots: this.#slots, display: false, sessionTimeout: GRID_TIMEOUT, queueTimeout: 60 }),
    );
  }

  async #replaceGrid(relay: Relay): Promise<void> {
    await this.server.grid.stop();
    this.server.grid = await this.#newGrid();
    relay.upstream = this.server.grid.url;
  }

  #addInstance(name: string): void {
    const { lambda, env } = this.server.target as FunctionsTarget;
    const instance = lambda.spawn(name, env);
    void instance.exited.then(() => instance.process.killed && this.#addInstance(name));
  }

  async #killProcess(random: Random): Promise<void> {
    const { target } = this.server;
    if (target instanceof BinaryTarget) return target.restart();
    const name = random.pick([...BUSY_FUNCTIONS, ...BUSY_FUNCTIONS, "open_session", "end_browser", "reap"]);
    const running = (target as FunctionsTarget).lambda.instances.filter(
      ({ process }) => path.basename(process.spawnfile) === name && !process.killed,
    );
    await random.pick(running)?.kill("SIGKILL");
  }

  async #throttle(random: Random): Promise<void> {
    const { target } = this.server;
    // The longest outlast SQLite's wait for a lock, and all of the AWS SDK's retries.
    const ms = 500 + random.below(7000);
    if (target instanceof BinaryTarget) {
      using database = new DatabaseSync(path.join(target.env.DATA_DIR!, "records.db"), { timeout: 5000 });
      database.exec("BEGIN IMMEDIATE");
      return await sleep(ms);
    }
    const { aws } = target as FunctionsTarget;
    const [isHit, fault] = random.pick(THROTTLES);
    let seen = 0;
    const spared = 2 + random.below(8);
    using _ = aws.inject((exchange) => isHit(exchange) && ++seen % spared > 0, fault);
    await sleep(ms);
    // The proxy keeps every body, screenshots too.
    aws.exchanges.length = 0;
  }
}
