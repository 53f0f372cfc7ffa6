// Serves the Lambda functions on this machine until it is interrupted. Settings come from the environment.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import path from "node:path";
import { Emulator } from "../aws/emulator.ts";
import { startGrid } from "../grid.ts";
import { ROOT } from "../programs.ts";
import { freePort } from "../resource.ts";
import { FunctionsTarget } from "../targets/functions.ts";

/** The one at AWS_ENDPOINT_URL; else LocalStack where Docker runs; else ministack. */
async function chooseEmulator(): Promise<Emulator> {
  if (process.env.AWS_ENDPOINT_URL) return new Emulator(process.env.AWS_ENDPOINT_URL);
  if (spawnSync("docker", ["compose", "ls"]).status !== 0) return Emulator.start();

  const env = { ...process.env, LOCALSTACK_PORT: String(await freePort()) };
  const compose = (...args: string[]): number | null =>
    spawnSync("docker", ["compose", "--file", path.join(ROOT, "infra/local/localstack.yaml"), ...args], {
      env,
      stdio: "inherit",
    }).status;
  process.on("exit", () => compose("down"));
  if (compose("up", "--wait") !== 0) throw new Error("LocalStack did not start");
  return new Emulator(`http://127.0.0.1:${env.LOCALSTACK_PORT}`);
}

const [emulator, GRID_URL] = await Promise.all([
  chooseEmulator(),
  process.env.GRID_URL ?? startGrid().then((grid) => grid.url),
]);
// The functions keep the emulator's dummy keys, whatever real ones this shell holds.
const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("AWS_")));
const settings = { AUTH_TOKEN: randomUUID(), ADMIN_TOKEN: randomUUID(), REAPER_INTERVAL: "60", ...inherited, GRID_URL };
const target = await FunctionsTarget.start(settings, { emulator, port: Number(process.env.PORT ?? 9000) });

console.log(`MCP URL      ${target.url}/mcp?workspace=<name>
AUTH_TOKEN   ${settings.AUTH_TOKEN}
ADMIN_TOKEN  ${settings.ADMIN_TOKEN}
Emulator     ${emulator.url}, table and bucket ${target.env.RECORDS_TABLE}`);
for (const instance of target.lambda.instances)
  instance.process.stderr?.on("data", (text: string) => process.stderr.write(text));
// Only tests read the recorded traffic.
setInterval(() => target.aws.exchanges.splice(0), 10_000);
