<script lang="ts">
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import PageHeader from "../../components/PageHeader.svelte";
  import { EMPTY } from "../../lib/format.ts";
  import { Poll } from "../../lib/poll.svelte.ts";
  import Nodes from "./Nodes.svelte";
  import type { GridSummary } from "./summary.ts";
  import Usage from "./Usage.svelte";

  const poll = new Poll<GridSummary>(() => "/grid", 5000);
</script>

<PageHeader title="Grid" detail="Where the browsers run, and how much room is left." />

<Loaded {poll} what="the Grid's state">
  {#snippet children({ local, nodes, used, slots, queue })}
    <dl>
      <div class="panel">
        <dt class="eyebrow">Slots in use</dt>
        <dd>{used} <small>of {slots}</small> <Usage {used} {slots} /></dd>
      </div>
      {#if !local}
        <div class="panel">
          <dt class="eyebrow">Nodes up</dt>
          <dd>
            {nodes.filter((node) => node.availability === "UP").length} <small>of {nodes.length}</small>
          </dd>
        </div>
        <div class="panel">
          <dt class="eyebrow">Queue</dt>
          <dd>{queue ?? EMPTY} <small>waiting for a slot</small></dd>
        </div>
      {/if}
    </dl>
    {#if local}
      <Empty
        icon="window"
        title="Browsers run on this computer"
        detail="Local drivers start them, up to local.max_browsers at once. Set GRID_URL to use a Selenium Grid."
      />
    {:else if nodes.length}
      <Nodes {nodes} />
    {:else}
      <Empty
        icon="grid"
        title="No nodes"
        detail="The Grid is up, but no node has joined it. Opens wait in its queue."
      />
    {/if}
  {/snippet}
</Loaded>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(200px, 1fr));
    gap: 16px;
  }

  .panel {
    padding: 16px;
  }

  dd {
    font-size: 28px;
    font-weight: 600;
    font-variant-numeric: tabular-nums;
  }

  small {
    color: var(--muted);
    font-size: 13px;
    font-weight: 400;
  }
</style>
