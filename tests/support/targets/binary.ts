import { Child, type Env } from "../child.ts";
import { BINARY } from "../programs.ts";
import { scratch } from "../resource.ts";
import type { Target } from "./target.ts";

/**
 * The whole environment for the binary, with new folders to write in. It inherits none of the developer's own
 * settings, and no display.
 */
export function isolated(settings: Env): Env {
  const { PATH, HOME, RUST_LOG, LLVM_PROFILE_FILE } = process.env;
  return { PATH, HOME, RUST_LOG, LLVM_PROFILE_FILE, DATA_DIR: scratch("data"), TMPDIR: scratch("t"), ...settings };
}

/** `gridwright serve`. */
export class BinaryTarget implements Target {
  url = "";
  env: Env;
  child!: Child;
  #earlierLogs = "";

  constructor(settings: Env) {
    this.env = isolated({ LISTEN: "127.0.0.1:0", ...settings });
  }

  async serve(): Promise<this> {
    const child = (this.child = new Child(BINARY, ["serve"], { env: this.env }));
    this.url = await child.until("it was listening", () => /listening on (http:\S+)\s/.exec(child.stdout)?.[1]);
    return this;
  }

  logs(): string {
    return this.#earlierLogs + this.child.stderr;
  }

  async restart(env: Env = {}): Promise<void> {
    await this.child.kill("SIGKILL");
    this.#earlierLogs = this.logs();
    this.env = { ...this.env, ...env };
    await this.serve();
  }

  stop(): Promise<void> {
    return this.child.stop();
  }
}

export function start(settings: Env): Promise<BinaryTarget> {
  return new BinaryTarget(settings).serve();
}
