import type { Component } from "svelte";
import type { IconName } from "../components/icons.ts";
import Grid from "./grid/Grid.svelte";
import Keys from "./keys/Keys.svelte";
import Secrets from "./secrets/Secrets.svelte";
import Settings from "./settings/Settings.svelte";
import Workspaces from "./workspaces/Workspaces.svelte";

export interface PageProps {
  /** The route's segments after the page's own. */
  rest: string[];
}

interface Page {
  /** The first segment of its route. */
  id: string;
  label: string;
  icon: IconName;
  view: Component<PageProps> | Component;
}

/** The site's pages, in the sidebar's order. The first is the home page. */
export const pages: Page[] = [
  { id: "workspaces", label: "Workspaces", icon: "window", view: Workspaces },
  { id: "grid", label: "Grid", icon: "grid", view: Grid },
  { id: "secrets", label: "Secrets", icon: "lock", view: Secrets },
  { id: "keys", label: "Keys", icon: "key", view: Keys },
  { id: "settings", label: "Settings", icon: "sliders", view: Settings },
];
