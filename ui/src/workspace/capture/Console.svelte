<script lang="ts">
  import { path } from "../../api/client.ts";
  import Pill from "../../components/Pill.svelte";
  import Segments from "../../components/Segments.svelte";
  import Table from "../../components/Table.svelte";
  import { Poll } from "../../lib/poll.svelte.ts";
  import type { TabProps } from "../tabs.ts";
  import Captured from "./Captured.svelte";
  import { type Listing, type Message, timeOfDay } from "./entries.ts";

  const LEVELS = { debug: "All", warn: "Warnings and errors", error: "Errors" };
  const TONES = { debug: "plain", info: "info", warn: "warn", error: "bad" } as const;

  let { row }: TabProps = $props();

  let least = $state<keyof typeof LEVELS>("debug");
  const poll = new Poll<Listing<Message>>(() => path`/workspaces/${row.key}/console?level=${least}`, 3000);
</script>

{#snippet level({ level, uncaught }: Message)}
  <Pill label={uncaught ? "uncaught" : level} tone={TONES[level]} />
{/snippet}
{#snippet message({ text, source }: Message)}
  <pre class="wrap">{text}</pre>
  {#if source}<span class="wrap muted small">{source}</span>{/if}
{/snippet}
{#snippet when({ at }: Message)}<span class="muted">{timeOfDay(at)}</span>{/snippet}

<Captured {poll} what="console entries">
  {#snippet controls()}
    <Segments label="Level" choices={LEVELS} chosen={least} onchoose={(id) => (least = id)} />
  {/snippet}
  {#snippet table(entries)}
    <Table
      label="Console entries"
      items={entries}
      key={(entry) => entry.id}
      columns={[
        { label: "Level", width: "105px", cell: level },
        { label: "Message", cell: message },
        { label: "Time", width: "120px", end: true, minor: true, cell: when },
      ]}
    />
  {/snippet}
</Captured>

<style>
  pre {
    white-space: pre-wrap;
  }
</style>
