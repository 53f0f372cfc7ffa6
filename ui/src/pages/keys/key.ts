export interface Key {
  id: string;
  name: string;
  created: number;
  workspaces: string[];
  secrets: string[];
  max_browsers: number | null;
  raw_capabilities: boolean;
  default_workspace: string | null;
}

export interface Minted extends Key {
  /** The credential itself, which the server gives this once. */
  key: string;
}
