import { Child, type Env } from "./child.ts";
import { BINARY } from "./programs.ts";
import { isolated } from "./targets/binary.ts";

/** Runs the binary to its end. One that goes on to serve instead is stopped, with a null code. */
export async function run(args: string[], env: Env): Promise<{ code: number | null; output: string }> {
  await using child = new Child(BINARY, args, { env: isolated({ LISTEN: "127.0.0.1:0", ...env }) });
  child.process.stdout?.on("data", () => child.stdout.includes("listening on") && child.killGroup());
  return { code: await child.exited, output: child.stdout + child.stderr };
}
