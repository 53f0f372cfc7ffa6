import type { NoLiveView } from "../../api/row.ts";

export const noLiveView: Record<NoLiveView, { label: string; detail: string }> = {
  no_browser: {
    label: "no live view · no browser",
    detail: "This workspace has no browser open. The view starts by itself when an agent opens one.",
  },
  headless: {
    label: "no live view · headless",
    detail:
      "This browser is headless. To watch it or take control, have the agent open it with headless=false.",
  },
  no_vnc: {
    label: "no live view · this Grid has no VNC",
    detail: "Its node reports no VNC, so it is run unwatched. Set live.any_node=true to watch any node.",
  },
};
