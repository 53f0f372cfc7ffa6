<script lang="ts">
  import { path } from "../../api/client.ts";
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Pager from "../../components/Pager.svelte";
  import { Paging } from "../../lib/paging.svelte.ts";
  import { Poll } from "../../lib/poll.svelte.ts";
  import Awaited, { type Video } from "./Awaited.svelte";
  import { type Entry, type Folder, folders, identity, whenEmpty } from "./entry.ts";
  import Thumbnail from "./Thumbnail.svelte";
  import Viewer from "./Viewer.svelte";

  let { workspace, folder }: { workspace: string; folder: Folder } = $props();

  const base = $derived(path`/workspaces/${workspace}/files/${folder}`);
  const paging = new Paging();
  const poll = new Poll<{ files: Entry[]; next: string | null; awaited?: Video[] }>(
    () => base + path`?cursor=${paging.cursor}`,
    5000,
  );

  let viewed = $state.raw<Entry>();
</script>

<Loaded {poll} what="the files">
  {#snippet children({ files, next, awaited = [] })}
    <Awaited videos={awaited} />
    {#if files.length}
      <ul aria-label={folders[folder]}>
        {#each files as file (identity(file))}
          <li><Thumbnail {file} onclick={() => (viewed = file)} /></li>
        {/each}
      </ul>
    {:else if !awaited.length}
      <Empty icon="file" title="Nothing in {folders[folder]}" detail={whenEmpty[folder]} />
    {/if}
    <Pager {paging} {next} />
    {#if viewed}
      <Viewer bind:file={viewed} {files} {base} keepable={folder !== "kept"} onchange={poll.refresh} />
    {/if}
  {/snippet}
</Loaded>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(44%, 220px), 1fr));
    gap: 14px;
  }
</style>
