<script lang="ts">
  import Segments from "../../components/Segments.svelte";
  import { href } from "../../lib/route.ts";
  import type { TabProps } from "../tabs.ts";
  import { type Folder, folders } from "./entry.ts";
  import Listing from "./Listing.svelte";

  let { row, rest }: TabProps = $props();

  const folder = $derived((Object.keys(folders).find((id) => id === rest[0]) ?? "screenshots") as Folder);
</script>

<Segments
  label="Folder"
  choices={folders}
  chosen={folder}
  onchoose={(id) => (location.hash = href("workspaces", row.key, "files", id))}
/>
{#key folder}
  <Listing workspace={row.key} {folder} />
{/key}
