<script lang="ts">
  import type { Snippet } from "svelte";

  let { title, detail, children }: { title: string; detail: string; children?: Snippet } = $props();
</script>

<svelte:head><title>{title} · gridwright</title></svelte:head>

<header class="cluster spread">
  <div>
    <h1>{title}</h1>
    <p class="muted">{detail}</p>
  </div>
  {@render children?.()}
</header>

<style>
  header {
    align-items: end;
    gap: 12px;
    margin-bottom: 4px;
  }
</style>
