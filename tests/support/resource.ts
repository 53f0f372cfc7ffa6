import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";

/** Something a test starts and must stop: by `await using`, or by `stop()` in a hook. */
export abstract class Resource {
  abstract stop(): Promise<void>;

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }
}

let scratchRoot: string | undefined;

/** A new folder that is removed when this process exits. */
export function scratch(name: string): string {
  if (!scratchRoot) {
    // Short, because Chrome puts Unix sockets under TMPDIR, and their paths end at about 100 bytes.
    const root = (scratchRoot = mkdtempSync(path.join(tmpdir(), "gw")));
    process.on("exit", () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  }
  return mkdtempSync(path.join(scratchRoot, name));
}

/** Listens on a free loopback port, and returns it. */
export async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

/** A loopback port that nothing listens on, for programs that cannot take port 0. */
export async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return port;
}
