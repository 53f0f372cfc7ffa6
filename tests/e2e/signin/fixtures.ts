import { createHmac } from "node:crypto";
import type { HttpAgent, Server } from "../../support/index.ts";

/** Every encoding changes it, except for its two ends, by which a leak of either half is found. */
export const PASSWORD = `Zq7hunt <a&b="c'/d\\e+f%41é> er2Xk9`;
export const SEED = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";
export const MARK = "[secret:shop/password]";
export const secret = (key = "password", name = "shop") => ({ name, key });

/** The codes that a site would take now. */
export function currentCodes(): string[] {
  return [0, 1].map((stepsAgo) => {
    const step = Buffer.alloc(8);
    step.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000) - stepsAgo));
    const tag = createHmac("sha1", "12345678901234567890").update(step).digest();
    return `${(tag.readUInt32BE(tag[19] & 15) & 0x7fffffff) % 1e6}`.padStart(6, "0");
  });
}

/** Parts of the password, plain and in base64 at each alignment, and the seed. */
export const TRACES = [
  "Zq7h",
  "2Xk9",
  SEED,
  ...[0, 1, 2].map((skip) => Buffer.from(PASSWORD.slice(skip, skip + 6)).toString("base64")),
];

export function forbidTraces(server: Server): void {
  for (const trace of TRACES) server.leaks.forbid("the secret", trace);
}

export const summary = async (agent: HttpAgent) => (await agent.request("GET", "/browser/site-data")).json;
