// Works under any test runner. hooks.ts is apart because it needs node:test.
export { Child, type Env } from "./child.ts";
export { Agent, type Args, lines, ref, type Refusal, type Reply } from "./clients/agent.ts";
export { HttpAgent, type HttpReply } from "./clients/http.ts";
export { type Era, ERAS, McpAgent } from "./clients/mcp.ts";
export { StdioAgent } from "./clients/stdio.ts";
export { Grid, NODE, sharedGrid, startGrid } from "./grid.ts";
export { gridFailure, loseBrowser } from "./grid-faults.ts";
export { type Json, tryParse } from "./json.ts";
export { LeakCheck, PLANTED, TOKENS } from "./leaks.ts";
export {
  BINARY,
  type BrowserName,
  browserBinary,
  BROWSERS,
  CACHE,
  driverBinary,
  majorVersion,
  program,
  QUIET_CHROME,
  ROOT,
} from "./programs.ts";
export { type Exchange, type Fault, FaultProxy, NEW_SESSION } from "./proxy.ts";
export { assertError, refusalOf } from "./refusals.ts";
export { freePort, Resource, scratch } from "./resource.ts";
export { run } from "./run.ts";
export { Server } from "./server.ts";
export { testSettings } from "./settings.ts";
export { member, reaped, secretsFolder } from "./sign-in.ts";
export { type Handler, Page, Site, type Visit } from "./site.ts";
export { BinaryTarget, isolated } from "./targets/binary.ts";
export { TARGET, type Target } from "./targets/target.ts";
export { ACCOUNT, todoApp } from "./todo-app.ts";
export { until } from "./wait.ts";
