<script lang="ts">
  import Icon from "../../components/Icon.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Pill from "../../components/Pill.svelte";
  import { duration } from "../../lib/format.ts";
  import { modal } from "../../lib/modal.ts";
  import { Poll } from "../../lib/poll.svelte.ts";
  import { type Header, outcome, type Request } from "./entries.ts";

  interface Detail extends Request {
    request_headers: Header[];
    response_headers: Header[];
    timings: Record<string, number>;
  }

  let { address, onclose }: { address: string; onclose: () => void } = $props();

  const poll = new Poll<Detail>(() => address, 10_000);
</script>

{#snippet section(title: string, rows: Header[])}
  {#if rows.length}
    <h3 class="eyebrow">{title}</h3>
    <dl class="mono">
      {#each rows as { name, value }, index (index)}
        <dt class="wrap muted">{name}</dt>
        <dd class="wrap">{value}</dd>
      {/each}
    </dl>
  {/if}
{/snippet}

<dialog {@attach modal} {onclose} aria-labelledby="request-title">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
  <div class="stack" role="region" aria-label="Details" tabindex="0">
    <div class="cluster spread">
      <h2 id="request-title">Request</h2>
      <button class="button quiet square" aria-label="Close" onclick={onclose}><Icon name="close" /></button>
    </div>
    <Loaded {poll} what="the request">
      {#snippet children(detail)}
        <p class="wrap mono"><Pill {...outcome(detail)} /> {detail.method} {detail.url}</p>
        {#if detail.error}<p class="wrap">{detail.error}</p>{/if}
        {@render section("Response headers", detail.response_headers)}
        {@render section("Request headers", detail.request_headers)}
        {@render section(
          "Timings",
          Object.entries(detail.timings).map(([name, ms]) => ({ name, value: duration(ms) })),
        )}
      {/snippet}
    </Loaded>
  </div>
</dialog>

<style>
  dialog {
    width: 820px;
  }

  .stack {
    overflow: auto;
    max-height: 86dvh;
    padding: 16px 20px 24px;
    outline-offset: -2px;
  }

  dl {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 5fr);
    gap: 4px 16px;
    margin-top: -8px;
  }
</style>
