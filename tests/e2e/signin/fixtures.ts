import { createHmac, randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { type HttpAgent, scratch, type Server, type Site, until } from "../../support/index.ts";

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

export function secretsFolder(secrets: Record<string, Record<string, string | Buffer>>, folder = scratch("secrets")): string {
  for (const [name, files] of Object.entries(secrets)) {
    mkdirSync(path.join(folder, name), { recursive: true });
    for (const [key, value] of Object.entries(files)) writeFileSync(path.join(folder, name, key), value);
  }
  return folder;
}

/** Parts of the password, plain and in base64 at each alignment, and the seed. */
export const TRACES = ["Zq7h", "2Xk9", SEED, ...[0, 1, 2].map((skip) => Buffer.from(PASSWORD.slice(skip, skip + 6)).toString("base64"))];

export function forbidTraces(server: Server): void {
  for (const trace of TRACES) server.leaks.forbid("the secret", trace);
}

export const summary = async (agent: HttpAgent) => (await agent.request("GET", "/browser/site-data")).json;

/** Its polling also shows that reading a workspace does not keep its browser alive. */
export const reaped = (agent: HttpAgent): Promise<unknown> =>
  until("the reaper to put the browser away", async () => (await agent.current()).live === false);

/** A site that signs a visitor in with cookies and both kinds of storage, and whose home page shows which it finds. */
export function member(site: Site) {
  const [id, folder] = [randomUUID(), `/${randomUUID()}`];
  const signIn = site.page((_, response) => {
    const path = `Path=${folder}`;
    response.setHeader("set-cookie", [`id=${id}; HttpOnly; ${path}`, `theme=dark; Max-Age=9999; SameSite=Strict; ${path}`]);
    // Half a surrogate pair, as compressing libraries store, and a key that is also a member of Storage.
    return `<script>localStorage.token = "t\\ud800"; localStorage.setItem("length", "7"); sessionStorage.step = "2"</script>`;
  }, `${folder}/sign-in`);
  const home = site.page(
    ({ headers }) => `<script>document.title = [
      ${headers.cookie?.includes(id)} && !document.cookie.includes("id=") && "cookie",
      localStorage.token === "t\\ud800" && localStorage.getItem("length") === "7" && "local",
      sessionStorage.step === "2" && "session",
    ].filter(Boolean).join(" ") || "nobody"</script><button>Go</button>`,
    `${folder}/home`,
  );
  return { id, signIn, home };
}
