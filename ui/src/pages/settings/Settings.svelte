<script lang="ts">
  import type { Json } from "../../api/row.ts";
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import PageHeader from "../../components/PageHeader.svelte";
  import Search from "../../components/Search.svelte";
  import SourcePill from "../../components/SourcePill.svelte";
  import type { Source } from "../../components/sources.ts";
  import Table from "../../components/Table.svelte";
  import { orDash } from "../../lib/format.ts";
  import { Poll } from "../../lib/poll.svelte.ts";

  interface Setting {
    key: string;
    env: string;
    value: Json;
    help: string;
    source: Source;
  }

  const poll = new Poll<{ settings: Setting[] }>(() => "/settings", 60_000);

  let query = $state("");
  const matches = ({ key, env }: Setting): boolean => `${key} ${env}`.toLowerCase().includes(query);
</script>

{#snippet name({ key, help }: Setting)}<code class="wrap">{key}</code>
  <p class="muted small">{help.replaceAll("`", "")}</p>{/snippet}
{#snippet variable({ env }: Setting)}<code class="wrap muted">{env}</code>{/snippet}
{#snippet value({ value }: Setting)}<code class="wrap">{orDash(value)}</code>{/snippet}
{#snippet source({ source }: Setting)}<SourcePill {source} />{/snippet}

<PageHeader title="Settings" detail="Read-only. A flag beats the environment, which beats the config file.">
  <Search label="Filter settings" onsearch={(text) => (query = text.toLowerCase())} />
</PageHeader>

<Loaded {poll} what="the settings">
  {#snippet children({ settings })}
    {const items = $derived(settings.filter(matches))}
    {#if items.length}
      <Table
        label="Settings"
        {items}
        key={(setting) => setting.key}
        columns={[
          { label: "Setting", width: "36%", cell: name },
          { label: "Value", cell: value },
          { label: "Variable", width: "230px", minor: true, cell: variable },
          { label: "Source", width: "108px", end: true, cell: source },
        ]}
      />
    {:else}
      <Empty icon="search" title="No setting matches" detail="No setting's name holds “{query}”." />
    {/if}
  {/snippet}
</Loaded>

<style>
  @media (width < 760px) {
    p {
      display: none;
    }
  }
</style>
