<script lang="ts">
  import type { Row } from "../api/row.ts";
  import Pill from "../components/Pill.svelte";
  import { statesOf } from "./state.ts";

  let { row }: { row: Row } = $props();
</script>

<ul class="cluster" aria-label="State">
  {#each statesOf(row) as { label, tone }, index (label)}
    <li><Pill {label} {tone} dot={index === 0} /></li>
  {/each}
</ul>

<style>
  ul {
    gap: 4px;
  }

  li {
    display: flex;
  }
</style>
