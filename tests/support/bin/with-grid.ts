// Runs a command with TEST_GRID_URL set, so that a whole test run starts one JVM.
// With no command, prints the URL and serves until it is interrupted.
import { spawn } from "node:child_process";
import { sharedGrid } from "../grid.ts";

const [command, ...args] = process.argv.slice(2);
const grid = await sharedGrid();
if (command) {
  const env = { ...process.env, TEST_GRID_URL: grid.url };
  spawn(command, args, { env, stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
} else {
  console.log(`export TEST_GRID_URL=${grid.url}`);
}
