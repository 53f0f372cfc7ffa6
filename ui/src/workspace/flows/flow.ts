import { path } from "../../api/client.ts";
import { href } from "../../lib/route.ts";

export interface Listed {
  name: string;
  global: boolean;
  description?: string;
  sites?: string[];
  steps_total: number;
  updated: number;
}

export interface Problem {
  line: number | null;
  step: number | null;
  message: string;
}

export const STARTER = `description: What it does
steps:
- {tool: navigate, args: {url: "https://example.org/"}}
- {tool: extract, return: true, args: {selector: h1}}
`;

/** Unsaved text, by its editor's route, so that a look at another tab or a new sign-in does not lose it. */
export const drafts = new Map<string, string>();

export function apiPath(workspace: string, name: string, global: boolean): string {
  return global ? path`/flows/${name}` : path`/workspaces/${workspace}/flows/${name}`;
}

export const listHref = (workspace: string): string => href("workspaces", workspace, "flows");

/** With no name, the editor for a new flow. */
export function editorHref(workspace: string, name: string, global: boolean): string {
  return href("workspaces", workspace, "flows", global ? "global" : "own", name);
}
