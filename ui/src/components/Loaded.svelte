<!-- @component The loading, failed and stale states of a poll, around what it loads. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import type { Poll } from "../lib/poll.svelte.ts";
  import Empty from "./Empty.svelte";
  import Notice from "./Notice.svelte";

  /** `what` completes "Loading …" and "Could not load …". */
  let { poll, what, children }: { poll: Poll<T>; what: string; children: Snippet<[T]> } = $props();
</script>

{#snippet retry()}
  <button class="button" onclick={poll.refresh}>Try again</button>
{/snippet}

{#if poll.data !== undefined}
  {#if poll.error}
    <Notice tone="bad" action={retry}>This may be out of date. {poll.error.message}</Notice>
  {/if}
  {@render children(poll.data)}
{:else if poll.error}
  <Empty icon="alert" tone="bad" title="Could not load {what}" detail={poll.error.message} children={retry} />
{:else}
  <div class="panel" role="status" aria-label="Loading {what}">
    {#each [38, 64, 52, 70, 45] as width (width)}
      <span style:width="{width}%"></span>
    {/each}
  </div>
{/if}

<style>
  div {
    display: grid;
    gap: 26px;
    padding: 24px 16px;
  }

  span {
    height: 14px;
    border-radius: 4px;
    background: var(--line);
    animation: breathe 0.9s ease-in-out infinite alternate;
  }

  @keyframes breathe {
    to {
      opacity: 0.35;
    }
  }
</style>
