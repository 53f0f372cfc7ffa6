<script lang="ts">
  import BrowserMark from "../../components/BrowserMark.svelte";
  import Pill from "../../components/Pill.svelte";
  import Table from "../../components/Table.svelte";
  import { EMPTY } from "../../lib/format.ts";
  import type { Tone } from "../../lib/tone.ts";
  import type { GridNode } from "./summary.ts";
  import Usage from "./Usage.svelte";

  const TONES: Partial<Record<string, Tone>> = { UP: "good", DRAINING: "warn", DOWN: "bad" };

  let { nodes }: { nodes: GridNode[] } = $props();
</script>

{#snippet address(node: GridNode)}
  <code class="clip">{node.address}</code>
{/snippet}

{#snippet availability(node: GridNode)}
  <Pill label={node.availability.toLowerCase()} tone={TONES[node.availability]} dot />
{/snippet}

{#snippet browsers(node: GridNode)}
  <ul class="cluster">
    {#each node.browsers as { name, version }, index (index)}
      <li class="cluster">
        <span class="cluster" aria-hidden="true"><BrowserMark browser={name} size={16} /></span>
        {name}
        {version}
      </li>
    {/each}
  </ul>
{/snippet}

{#snippet timeout(node: GridNode)}
  <span class="muted">{node.idle_timeout ? `${node.idle_timeout} s` : EMPTY}</span>
{/snippet}

{#snippet slots({ used, slots }: GridNode)}
  <span class="usage"><Usage {used} {slots} /> {used} / {slots}</span>
{/snippet}

<Table
  label="Nodes"
  items={nodes}
  key={(_, index) => index}
  columns={[
    { label: "Node", cell: address },
    { label: "State", width: "110px", cell: availability },
    { label: "Browsers", minor: true, cell: browsers },
    { label: "Idle timeout", width: "110px", minor: true, cell: timeout },
    { label: "In use", width: "170px", end: true, cell: slots },
  ]}
/>

<style>
  ul {
    column-gap: 16px;
  }

  .usage {
    display: flex;
    align-items: center;
    gap: 10px;
    white-space: nowrap;
  }
</style>
