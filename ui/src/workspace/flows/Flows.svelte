<script lang="ts">
  import { path } from "../../api/client.ts";
  import Ago from "../../components/Ago.svelte";
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Pill from "../../components/Pill.svelte";
  import Table from "../../components/Table.svelte";
  import { EMPTY } from "../../lib/format.ts";
  import { Poll } from "../../lib/poll.svelte.ts";
  import type { TabProps } from "../tabs.ts";
  import Editor from "./Editor.svelte";
  import { editorHref, type Listed } from "./flow.ts";

  let { row, rest }: TabProps = $props();

  const poll = new Poll<{ flows: Listed[] }>(() => path`/workspaces/${row.key}/flows`, 5000);
  const has = (name: string, global: boolean): boolean =>
    !!poll.data?.flows.some((flow) => flow.name === name && flow.global === global);
</script>

{#snippet name(flow: Listed)}
  <a class="row-link clip" href={editorHref(row.key, flow.name, flow.global)}><code>{flow.name}</code></a>
{/snippet}
{#snippet description(flow: Listed)}<span class="clip muted">{flow.description || EMPTY}</span>{/snippet}
{#snippet library(flow: Listed)}
  {#if !flow.global}
    <Pill label="own" />
  {:else if has(flow.name, false)}
    <Pill label="global · hidden" tone="warn" hint="This workspace's own flow of that name wins" />
  {:else}
    <Pill label="global" tone="accent" />
  {/if}
{/snippet}
{#snippet steps(flow: Listed)}<span class="muted">{flow.steps_total}</span>{/snippet}
{#snippet saved(flow: Listed)}<span class="muted"><Ago at={flow.updated} /></span>{/snippet}
{#snippet add()}<a class="button" href={editorHref(row.key, "", false)}>New flow</a>{/snippet}

{#if rest.length}
  {#key rest.join("/")}
    <Editor
      workspace={row.key}
      saved={rest[1]}
      global={rest[0] === "global"}
      hasGlobalNamesake={has(rest[1] ?? "", true)}
      onchange={poll.refresh}
    />
  {/key}
{:else}
  <Loaded {poll} what="the flows">
    {#snippet children({ flows })}
      {#if flows.length}
        <Table
          label="Flows"
          items={flows}
          key={(flow) => `${flow.global} ${flow.name}`}
          columns={[
            { label: "Name", width: "220px", cell: name },
            { label: "Description", minor: true, cell: description },
            { label: "Library", width: "140px", cell: library },
            { label: "Steps", width: "70px", end: true, cell: steps },
            { label: "Saved", width: "120px", end: true, minor: true, cell: saved },
          ]}
        />
        <div>{@render add()}</div>
      {:else}
        <Empty
          icon="file"
          title="No flows yet"
          detail="An agent saves one with save_flow, and replays it in one call with run_flow."
          children={add}
        />
      {/if}
    {/snippet}
  </Loaded>
{/if}
