<script lang="ts">
  import type { Row } from "../../api/row.ts";
  import Ago from "../../components/Ago.svelte";
  import BrowserMark from "../../components/BrowserMark.svelte";
  import Table from "../../components/Table.svelte";
  import { EMPTY } from "../../lib/format.ts";
  import { href } from "../../lib/route.ts";
  import StatePills from "../../workspace/StatePills.svelte";

  let { rows }: { rows: Row[] } = $props();
</script>

{#snippet name(row: Row)}
  <a class="row-link" href={href("workspaces", row.key)}>
    <span aria-hidden="true"><BrowserMark browser={row.browser} size={18} /></span>
    <span class="clip">{row.key}</span>
  </a>
{/snippet}

{#snippet states(row: Row)}<StatePills {row} />{/snippet}

{#snippet page(row: Row)}
  {#if row.title}<span class="clip">{row.title}</span>{/if}
  <span class="clip muted small">{row.url?.replace(/^https:\/\//, "") || EMPTY}</span>
{/snippet}

{#snippet browser(row: Row)}
  <span class="clip muted">{row.browser ?? EMPTY} {row.version?.split(".")[0]}</span>
{/snippet}

{#snippet used(row: Row)}<span class="muted"><Ago at={row.last_used} /></span>{/snippet}

<Table
  label="Workspaces"
  items={rows}
  key={(row) => row.key}
  columns={[
    { label: "Workspace", width: "23%", cell: name },
    { label: "State", width: "22%", cell: states },
    { label: "Last page", minor: true, cell: page },
    { label: "Browser", width: "110px", minor: true, cell: browser },
    { label: "Last used", width: "112px", end: true, cell: used },
  ]}
/>

<style>
  a {
    display: flex;
    align-items: center;
    gap: 10px;
    min-height: 39px;
    font-weight: 550;

    > [aria-hidden] {
      display: flex;
    }
  }
</style>
