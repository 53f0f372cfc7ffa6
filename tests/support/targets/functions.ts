import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { awsEnv, Emulator } from "../aws/emulator.ts";
import { InvocationQueue } from "../aws/invocations.ts";
import { Lambda, UNROUTED } from "../aws/lambda.ts";
import { FUNCTIONS } from "../aws/template.ts";
import type { Env } from "../child.ts";
import { FaultProxy } from "../proxy.ts";
import { freePort } from "../resource.ts";
import type { Target } from "./target.ts";

export interface FunctionsOptions {
  /** By default a new ministack. It is stopped with the target. */
  emulator?: Emulator;
  /** Processes for each function. They take calls in turn, so a workspace's next call lands on another. */
  instances?: number;
  port?: number;
  /** The functions to start. By default all, and one for requests that match no route. */
  only?: string[];
}

/** The real functions, streaming as the template says, on an AWS emulator. */
export class FunctionsTarget implements Target {
  env!: Env;
  emulator!: Emulator;
  /** Between the functions and DynamoDB, S3 and Secrets Manager. */
  aws!: FaultProxy;
  lambda!: Lambda;
  invocations!: InvocationQueue;
  readonly #options: FunctionsOptions;
  #earlierLogs = "";
  #running = new AbortController();

  static async start(settings: Env, options: FunctionsOptions = {}): Promise<FunctionsTarget> {
    const target = new FunctionsTarget({ ...options, port: options.port ?? (await freePort()) });
    target.emulator = options.emulator ?? (await Emulator.start());
    target.aws = await FaultProxy.start(target.emulator.url);
    const stores = await target.emulator.createStores();
    target.env = { ...awsEnv(target.aws.url), ...stores, LINK_KEY: randomUUID(), PUBLIC_URL: target.url, ...settings };
    target.invocations = await InvocationQueue.start(target.url);
    target.env = { MONITOR_FUNCTION: "monitor", AWS_ENDPOINT_URL_LAMBDA: target.invocations.url, ...target.env };
    await target.#launch();
    return target;
  }

  private constructor(options: FunctionsOptions) {
    this.#options = options;
  }

  get url(): string {
    return `http://127.0.0.1:${this.#options.port}`;
  }

  logs(): string {
    return this.#earlierLogs + this.lambda.instances.map((instance) => instance.stdout + instance.stderr).join("");
  }

  async restart(env: Env = {}): Promise<void> {
    await this.#kill();
    this.#earlierLogs = this.logs();
    this.env = { ...this.env, ...env };
    await this.#launch();
  }

  async stop(): Promise<void> {
    await this.#kill();
    await Promise.all([this.aws.stop(), this.invocations.stop(), this.emulator.stop()]);
  }

  async #launch(): Promise<void> {
    const { port = 0, instances = 3, only = [...FUNCTIONS.map(({ name }) => name), UNROUTED] } = this.#options;
    this.lambda = await Lambda.start(port);
    this.#running = new AbortController();
    for (const name of only) {
      for (let count = 0; count < instances; count++) this.#keepRunning(name, this.#running.signal);
    }
    if (this.env.REAPER_INTERVAL)
      this.#schedule(Number(this.env.REAPER_INTERVAL) * 1000, this.#running.signal).catch(() => {});
  }

  /** Lambda replaces an instance that has died. Here one also dies when its caller hangs up, which Lambda would hide. */
  async #keepRunning(name: string, stopped: AbortSignal): Promise<void> {
    while (!stopped.aborted) {
      const instance = this.lambda.spawn(name, this.env);
      await instance.exited;
      if (stopped.aborted) return;
      console.error(`the function ${name} ended: ${instance.stderr.slice(-500)}`);
      await sleep(500);
    }
  }

  async #schedule(intervalMs: number, signal: AbortSignal): Promise<never> {
    for (;;) {
      await sleep(intervalMs, undefined, { signal });
      await (await this.lambda.invoke("reap")).arrayBuffer();
    }
  }

  #kill(): Promise<void> {
    this.#running.abort();
    return this.lambda.stop();
  }
}

export function start(settings: Env): Promise<FunctionsTarget> {
  return FunctionsTarget.start(settings);
}
