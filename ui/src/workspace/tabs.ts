import type { Component } from "svelte";
import type { Row } from "../api/row.ts";
import Activity from "./activity/Activity.svelte";
import Console from "./capture/Console.svelte";
import Network from "./capture/Network.svelte";
import Files from "./files/Files.svelte";
import Flows from "./flows/Flows.svelte";
import Live from "./live/Live.svelte";
import { noLiveView } from "./live/reasons.ts";
import Session from "./session/Session.svelte";
import SiteData from "./site-data/SiteData.svelte";

export interface TabProps {
  row: Row;
  /** The route's segments after the tab's own. */
  rest: string[];
  /** Reads the row again, after the tab has changed it. */
  refresh: () => Promise<void>;
}

interface Tab {
  /** Its segment of the route. */
  id: string;
  label: string;
  view: Component<TabProps>;
  /** The label to show, greyed, when the tab has nothing to offer. */
  greyed?: (row: Row) => string | undefined;
}

/** A workspace's tabs, in order. */
export const tabs: Tab[] = [
  { id: "", label: "Session", view: Session },
  {
    id: "live",
    label: "Live",
    view: Live,
    greyed: (row) => (row.no_live_view ? noLiveView[row.no_live_view].label : undefined),
  },
  { id: "files", label: "Files", view: Files },
  { id: "activity", label: "Activity", view: Activity },
  { id: "flows", label: "Flows", view: Flows },
  { id: "console", label: "Console", view: Console },
  { id: "network", label: "Network", view: Network },
  { id: "site-data", label: "Site data", view: SiteData },
];
