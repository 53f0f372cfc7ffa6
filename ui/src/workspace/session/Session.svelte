<script lang="ts">
  import type { TabProps } from "../tabs.ts";
  import Capabilities from "./Capabilities.svelte";
  import Card from "./Card.svelte";
  import { gridFacts, workspaceFacts } from "./facts.ts";

  let { row }: TabProps = $props();

  const ran = $derived(gridFacts(row));
</script>

<div>
  <Card title="Workspace" detail="What was asked for" facts={workspaceFacts(row)} />
  {#if ran}<Card title="Grid session" detail="What ran" facts={ran} />{/if}
</div>
<Capabilities sent={row.sent ?? []} />

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 400px), 1fr));
    gap: 16px;
  }
</style>
