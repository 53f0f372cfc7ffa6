<script lang="ts">
  import type { Paging } from "../lib/paging.svelte.ts";
  import Icon from "./Icon.svelte";

  let { paging, next }: { paging: Paging; next: string | null } = $props();
</script>

{#if next || paging.number > 1}
  <nav class="cluster" aria-label="Pages">
    <span class="muted small">Page {paging.number}</span>
    <button class="button" disabled={paging.number === 1} onclick={() => paging.back()}>
      <Icon name="left" size={14} /> Previous
    </button>
    <button class="button" disabled={!next} onclick={() => next && paging.forward(next)}>
      Next <Icon name="right" size={14} />
    </button>
  </nav>
{/if}

<style>
  nav {
    justify-content: end;
  }
</style>
