/** The decoded segments of a hash route: `#/workspaces/a/files` is `["workspaces", "a", "files"]`. */
export function segmentsOf(hash: string): string[] {
  const segments = hash.replace(/^#/, "").split("/").filter(Boolean);
  try {
    return segments.map(decodeURIComponent);
  } catch {
    return segments;
  }
}

export function href(...segments: string[]): string {
  return `#/${segments.filter(Boolean).map(encodeURIComponent).join("/")}`;
}
