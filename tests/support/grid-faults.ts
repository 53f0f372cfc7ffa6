import type { Json } from "./json.ts";
import type { Server } from "./server.ts";

/** How a Grid answers when it makes no session. */
export const gridFailure = (message: string): { status: number; body: Json } => ({
  status: 500,
  body: { value: { error: "session not created", message, stacktrace: "" } },
});

/** Ends the server's newest browser behind its back. */
export const loseBrowser = (server: Server): Promise<void> => server.grid.quit(server.sessionIds().at(-1)!);
