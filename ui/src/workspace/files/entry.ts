export interface Entry {
  name: string;
  size: number;
  created: number;
  content_type: string;
  uri: string;
  /** A signed link, new in each listing. */
  url: string;
}

export const folders = {
  screenshots: "Screenshots",
  downloads: "Downloads",
  recordings: "Recordings",
  uploads: "Uploads",
  kept: "Kept",
};

export type Folder = keyof typeof folders;

export const whenEmpty: Record<Folder, string> = {
  screenshots: "Each screenshot that an agent takes is saved here.",
  downloads: "Files that the browser downloads are copied here, and outlive it.",
  recordings: "A browser opened with record=true leaves its video here after it ends.",
  uploads: "Large files that an agent sends ahead, to give to a page, wait here.",
  kept: "Other files expire. Keep one, and it stays here until it is deleted.",
};

/** How the viewer shows a file. HTML is shown as its source, never as a page. */
export function kindOf({ content_type }: Entry): "image" | "video" | "text" | "other" {
  if (content_type.startsWith("image/")) return "image";
  if (content_type.startsWith("video/")) return "video";
  return /^text\/|^application\/(json|xml|yaml)/.test(content_type) ? "text" : "other";
}

/** The same for a file in every listing, unlike its link. */
export function identity({ uri, created }: Entry): string {
  return `${created} ${uri}`;
}
