// The preload that runs in the page's own world, where its timers and requests can be seen.
// A page can interfere with all of it, so it informs waiting and nothing that safety rests on.

import { signal } from "../signals.ts";
import { trackListeners } from "./listeners.ts";
import { trackOpeners } from "./openers.ts";
import { trackRequests } from "./requests.ts";
import { trackTimers } from "./timers.ts";
import { trackActions } from "./work.ts";

addEventListener("error", (event) => void signal("error", event.message));
addEventListener("unhandledrejection", ({ reason }) => {
  signal(
    "error",
    `Unhandled rejection: ${reason instanceof Error ? reason.message : typeof reason === "string" ? reason : "no message"}`,
  );
});
trackActions();
trackTimers();
trackRequests();
trackOpeners();
// Last, so that our own listeners are not taken for the page's.
trackListeners();
