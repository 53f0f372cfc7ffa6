import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import path from "node:path";
import { Child, type Env } from "../child.ts";
import { BINARY } from "../programs.ts";
import { Resource, scratch } from "../resource.ts";
import { awsEnv, awsTool } from "./emulator.ts";
import { FUNCTIONS } from "./template.ts";

/** The functions are built beside the local binary. */
export const FUNCTION_BINARIES = process.env.GRIDWRIGHT_FUNCTIONS || path.dirname(BINARY);

/** cargo-lambda queues a request that matches no route for a function of this name. API Gateway answers it with a 404. */
export const UNROUTED = "_";

/** `cargo lambda watch`, as Lambda's runtime API and as a gateway with the template's routes. It compiles nothing. */
export class Lambda extends Resource {
  readonly url: string;
  /** Every function process so far. */
  readonly instances: Child[] = [];
  readonly #watch: Child;

  static async start(port: number): Promise<Lambda> {
    const lambda = new Lambda(port);
    await lambda.#watch.until("it was listening", () => isListening(port));
    return lambda;
  }

  private constructor(port: number) {
    super();
    this.url = `http://127.0.0.1:${port}`;
    const { HOME, CARGO_HOME, RUSTUP_HOME } = process.env;
    const address = ["--invoke-address", "127.0.0.1", "--invoke-port", String(port)];
    this.#watch = new Child(
      awsTool("bin/cargo-lambda"),
      ["lambda", "watch", "--only-lambda-apis", "--disable-cors", ...address],
      {
        cwd: routingProject(),
        // It runs `cargo metadata`, for which rustup needs its own folders.
        env: { ...awsEnv(this.url), HOME, CARGO_HOME, RUSTUP_HOME },
      },
    );
  }

  /** Starts one more instance of a function. Like Lambda's, it takes one call at a time. */
  spawn(queue: string, env: Env): Child {
    const name = queue === UNROUTED ? "actions" : queue;
    const instance = new Child(path.join(FUNCTION_BINARIES, name), [], {
      env: {
        AWS_LAMBDA_RUNTIME_API: `${this.url}/.rt/${queue}`,
        AWS_LAMBDA_FUNCTION_NAME: name,
        AWS_LAMBDA_FUNCTION_VERSION: "1",
        AWS_LAMBDA_FUNCTION_MEMORY_SIZE: "512",
        RESPONSE_MODE: FUNCTIONS.find((declared) => declared.name === name)?.responseMode,
        ...env,
      },
    });
    this.instances.push(instance);
    return instance;
  }

  /** Invokes a function as a schedule does. */
  invoke(name: string): Promise<Response> {
    return fetch(`${this.url}/2015-03-31/functions/${name}/invocations`, { method: "POST", body: "{}" });
  }

  async stop(): Promise<void> {
    const children = [...this.instances, this.#watch];
    for (const child of children) child.killGroup();
    await Promise.all(children.map((child) => child.exited));
  }
}

function isListening(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect").then(
    () => !!socket.destroy(),
    () => false,
  );
}

/** cargo-lambda reads names and routes from a Cargo manifest. Making one keeps the template their only source. */
function routingProject(): string {
  const folder = scratch("routes");
  const byPath = Map.groupBy(
    FUNCTIONS.flatMap(({ name, routes }) => routes.map((route) => ({ ...route, name }))),
    (route) => route.path.replace(/\{(\w+)\+\}/, "{*$1}"),
  );
  const router = [...byPath].map(
    ([pattern, routes]) =>
      `"${pattern}" = [${routes.map(({ method, name }) => `{ method = "${method}", function = "${name}" }`).join(", ")}]`,
  );
  const binaries = FUNCTIONS.map(({ name }) => `[[bin]]\nname = "${name}"\npath = "${name}.rs"`);
  const manifest = [
    '[package]\nname = "routes"\nedition = "2024"',
    ...binaries,
    "[workspace.metadata.lambda.watch.router]",
    ...router,
  ];
  writeFileSync(path.join(folder, "Cargo.toml"), manifest.join("\n"));
  return folder;
}
