import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { HttpAgent } from "./clients/http.ts";
import { scratch } from "./resource.ts";
import type { Site } from "./site.ts";
import { until } from "./wait.ts";

export function secretsFolder(
  secrets: Record<string, Record<string, string | Buffer>>,
  folder = scratch("secrets"),
): string {
  for (const [name, files] of Object.entries(secrets)) {
    mkdirSync(path.join(folder, name), { recursive: true });
    for (const [key, value] of Object.entries(files)) writeFileSync(path.join(folder, name, key), value);
  }
  return folder;
}

/** Its polling also shows that reading a workspace does not keep its browser alive. */
export const reaped = (agent: HttpAgent): Promise<unknown> =>
  until("the reaper to put the browser away", async () => (await agent.current()).live === false);

/** A site that signs a visitor in with cookies and both kinds of storage, and whose home page shows which it finds. */
export function member(site: Site) {
  const [id, folder] = [randomUUID(), `/${randomUUID()}`];
  const signIn = site.page((_, response) => {
    const path = `Path=${folder}`;
    response.setHeader("set-cookie", [
      `id=${id}; HttpOnly; ${path}`,
      `theme=dark; Max-Age=9999; SameSite=Strict; ${path}`,
    ]);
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
