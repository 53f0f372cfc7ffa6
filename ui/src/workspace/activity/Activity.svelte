<script lang="ts">
  import { path } from "../../api/client.ts";
  import Ago from "../../components/Ago.svelte";
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Pill from "../../components/Pill.svelte";
  import Table from "../../components/Table.svelte";
  import { duration, EMPTY } from "../../lib/format.ts";
  import { Poll } from "../../lib/poll.svelte.ts";
  import type { TabProps } from "../tabs.ts";

  interface Call {
    n: number;
    at: number;
    who: string;
    tool: string;
    target: string | null;
    /** `ok`, or the error's code. */
    outcome: string;
    ms: number;
  }

  let { row }: TabProps = $props();

  const poll = new Poll<{ calls: Call[] }>(() => path`/workspaces/${row.key}/activity`, 3000);
</script>

{#snippet tool(call: Call)}<code>{call.tool}</code>{/snippet}
{#snippet target(call: Call)}<code class="clip muted" title={call.target}>
    {call.target || EMPTY}
  </code>{/snippet}
{#snippet outcome(call: Call)}<Pill
    label={call.outcome}
    tone={call.outcome === "ok" ? "good" : "bad"}
  />{/snippet}
{#snippet who(call: Call)}<span class="clip muted">{call.who}</span>{/snippet}
{#snippet took(call: Call)}<span class="muted">{duration(call.ms)}</span>{/snippet}
{#snippet when(call: Call)}<span class="muted"><Ago at={call.at} /></span>{/snippet}

<Loaded {poll} what="the activity">
  {#snippet children({ calls })}
    {#if calls.length}
      <Table
        label="Calls"
        items={calls}
        key={(call) => `${call.n} ${call.at}`}
        columns={[
          { label: "Tool", width: "160px", cell: tool },
          { label: "Target", cell: target },
          { label: "Outcome", width: "170px", cell: outcome },
          { label: "Who", width: "130px", minor: true, cell: who },
          { label: "Took", width: "80px", end: true, minor: true, cell: took },
          { label: "When", width: "120px", end: true, minor: true, cell: when },
        ]}
      />
      <p class="muted small">The last 200 calls, newest first. Typed text is never shown.</p>
    {:else}
      <Empty
        icon="pulse"
        title="No calls yet"
        detail="Each call that an agent makes here is listed as it ends."
      />
    {/if}
  {/snippet}
</Loaded>
