export const VIEWS = { recent: "Recent", all: "All" };

export type View = keyof typeof VIEWS;

export const DETAILS: Record<View, string> = {
  recent: "Each holds one agent's browser. Live ones come first.",
  all: "Every workspace by name, even one that holds only flows or kept files.",
};

export function listPath(view: View, query: string, cursor: string): string {
  return `/workspaces?${new URLSearchParams({ q: query, cursor, all: String(view === "all") }).toString()}`;
}
