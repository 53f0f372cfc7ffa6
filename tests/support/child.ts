import { type ChildProcess, spawn } from "node:child_process";
import { constants } from "node:os";
import { Resource } from "./resource.ts";
import { until } from "./wait.ts";

export type Env = Record<string, string | undefined>;

const running = new Set<Child>();
process.on("exit", () => running.forEach((child) => child.killGroup()));
// A child has its own process group, so the terminal's signals miss it. Exiting runs the hook above.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.once(signal, () => process.exit(128 + constants.signals[signal]));
}

/** A program in its own process group, with its output kept. The group never outlives this process. */
export class Child extends Resource {
  readonly process: ChildProcess;
  /** The exit code, or null after a signal. */
  readonly exited: Promise<number | null>;
  stdout = "";
  stderr = "";
  #ended = false;

  constructor(command: string, args: string[], options: { env?: Env; cwd?: string } = {}) {
    super();
    this.process = spawn(command, args, { ...options, detached: true });
    this.process.stdout?.setEncoding("utf8").on("data", (text: string) => (this.stdout += text));
    this.process.stderr?.setEncoding("utf8").on("data", (text: string) => (this.stderr += text));
    this.exited = new Promise<number | null>((resolve) => {
      this.process.on("close", resolve);
      // A surviving grandchild holds the pipes open, and then `close` never comes.
      this.process.on("exit", (code) => setTimeout(resolve, 500, code).unref());
      this.process.on("error", (error) => {
        this.stderr += error.message;
        resolve(null);
      });
    }).finally(() => (this.#ended = true));
    running.add(this);
  }

  /** Like `until`, but fails at once, with the program's output, if the program ends first. */
  until<T>(what: string, probe: () => T | undefined | Promise<T | undefined>, limitMs?: number): Promise<T> {
    const guarded = async (): Promise<T | undefined> => {
      const value = await probe();
      if (!value && this.#ended) {
        throw new Error(`${this.process.spawnfile} ended before ${what}:\n${this.stdout}${this.stderr}`);
      }
      return value;
    };
    return until(what, guarded, limitMs);
  }

  /** Signals the program alone, as a user's `kill` would, and waits for it to end. */
  async kill(signal: NodeJS.Signals): Promise<void> {
    this.process.kill(signal);
    await this.exited;
  }

  killGroup(): void {
    if (!running.delete(this) || !this.process.pid) return;
    try {
      process.kill(-this.process.pid, "SIGKILL");
    } catch {
      // The group is empty already.
    }
  }

  async stop(): Promise<void> {
    const impatient = setTimeout(() => this.killGroup(), 20_000);
    await this.kill("SIGTERM");
    clearTimeout(impatient);
    this.killGroup();
  }
}
