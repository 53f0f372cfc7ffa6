<script lang="ts">
  import { clock } from "../lib/clock.svelte.ts";
  import { ago, EMPTY, localTime } from "../lib/format.ts";

  let { at }: { at: number | null } = $props();
</script>

{#if at}
  <time datetime={new Date(at * 1000).toISOString()} title={localTime(at)}>{ago(at, clock.now)}</time>
{:else}
  {EMPTY}
{/if}

<style>
  time {
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
</style>
