<!-- @component Videos that the Grid's recorder has not delivered. -->
<script lang="ts" module>
  export interface Video {
    name: string;
    state: "pending" | "lost";
    started: number;
    ended: number | null;
  }
</script>

<script lang="ts">
  import Ago from "../../components/Ago.svelte";
  import Pill from "../../components/Pill.svelte";
  import Table from "../../components/Table.svelte";

  let { videos }: { videos: Video[] } = $props();

  function explain({ state, ended }: Video): string {
    if (state === "lost") return "It never reached the inbox. Check the Grid's recorder.";
    return ended ? "Waiting for the Grid's recorder." : "It comes after the browser ends.";
  }
</script>

{#snippet name(video: Video)}<span class="clip">{video.name}</span>{/snippet}
{#snippet stage({ state }: Video)}<Pill label={state} tone={state === "lost" ? "bad" : "warn"} />{/snippet}
{#snippet why(video: Video)}<span class="muted">{explain(video)}</span>{/snippet}
{#snippet when(video: Video)}<span class="muted"><Ago at={video.started} /></span>{/snippet}

{#if videos.length}
  <Table
    label="Awaited videos"
    items={videos}
    key={(video) => video.name}
    columns={[
      { label: "Video", width: "290px", cell: name },
      { label: "State", width: "100px", cell: stage },
      { label: "Why", minor: true, cell: why },
      { label: "Started", width: "120px", end: true, minor: true, cell: when },
    ]}
  />
{/if}
