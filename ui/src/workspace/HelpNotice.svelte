<script lang="ts">
  import type { Row } from "../api/row.ts";
  import Notice from "../components/Notice.svelte";
  import { href } from "../lib/route.ts";

  let { row, linked = true }: { row: Row; linked?: boolean } = $props();
</script>

<Notice tone="warn" icon="help">
  <strong>{row.key} asks for help:</strong>
  <bdi>{row.help}</bdi>
  {#snippet action()}
    {#if linked}<a class="button" href={href("workspaces", row.key, "live")}>Open live view</a>{/if}
  {/snippet}
</Notice>
