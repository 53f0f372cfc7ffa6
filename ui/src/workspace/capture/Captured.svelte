<!-- @component What the Console and Network tabs share: the empty states, and what is missing from a listing. -->
<script lang="ts" generics="Entry">
  import type { Snippet } from "svelte";
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Notice from "../../components/Notice.svelte";
  import type { Poll } from "../../lib/poll.svelte.ts";
  import { type Listing, timeOfDay } from "./entries.ts";

  interface Props {
    poll: Poll<Listing<Entry>>;
    /** A plural, such as "requests". */
    what: string;
    controls: Snippet;
    table: Snippet<[Entry[]]>;
  }

  let { poll, what, controls, table }: Props = $props();
</script>

<Loaded {poll} what="the {what}">
  {#snippet children({ entries, dropped, gaps, capturing, note })}
    {#if note}
      <Empty
        icon="pulse"
        title="Nothing is captured"
        detail="A browser opened with capture=true leaves its {what} here."
      />
    {:else}
      <div class="cluster spread">{@render controls()}</div>
      {#if gaps.length}
        {const spans = $derived(
          gaps.map(({ from, to }) =>
            to ? `from ${timeOfDay(from)} to ${timeOfDay(to)}` : `since ${timeOfDay(from)}`,
          ),
        )}
        <Notice tone="warn">Some {what} may be missing: nothing was heard {spans.join(", ")}.</Notice>
      {/if}
      {#if entries.length}
        {@render table(entries)}
      {:else}
        <Empty icon="search" title="No {what}" detail="None that was captured matches this view." />
      {/if}
      <p class="muted small">
        Newest first.
        {#if dropped}The last 1,000 are kept, and {dropped.toLocaleString("en")} older were dropped.{/if}
        {#if !capturing}The browser has ended.{/if}
      </p>
    {/if}
  {/snippet}
</Loaded>
