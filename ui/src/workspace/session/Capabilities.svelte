<script lang="ts">
  import type { Sent } from "../../api/row.ts";
  import Icon from "../../components/Icon.svelte";
  import Pill from "../../components/Pill.svelte";
  import SourcePill from "../../components/SourcePill.svelte";
  import { compact } from "../../lib/format.ts";
  import { vendorBlock } from "./vendor.ts";

  let { sent }: { sent: Sent[] } = $props();
</script>

<details class="panel">
  <summary class="heading">
    <Icon name="right" size={14} />
    <h2>Capabilities</h2>
    <Pill label={String(sent.length)} />
  </summary>
  {#if sent.length}
    <ul aria-label="Capabilities">
      {#each sent as entry, index (index)}
        {const block = $derived(vendorBlock(entry))}
        <li class="entry mono">
          <span class="wrap muted">{entry.key}</span>
          {#if block}
            <details class="value">
              <summary><Icon name="right" size={12} /> {block.summary}</summary>
              <dl>
                {#each block.parts as { name, lines } (name)}
                  <dt class="muted wrap">{name}</dt>
                  {#each lines as line, at (at)}<dd class="wrap">{line}</dd>{/each}
                {/each}
              </dl>
            </details>
          {:else}
            <span class="value wrap">{compact(entry.value)}</span>
          {/if}
          <span class="cluster">
            {#each entry.sources as source, at (at)}<SourcePill {source} />{/each}
          </span>
        </li>
      {/each}
    </ul>
  {:else}
    <p class="muted">This workspace has no record of what was sent. Its next open will leave one.</p>
  {/if}
</details>

<style>
  .panel {
    container-type: inline-size;
  }

  summary {
    display: flex;
    align-items: center;
    gap: 6px;
    list-style: none;
    cursor: pointer;
  }

  [open] > summary > :global(svg) {
    rotate: 90deg;
  }

  .heading {
    gap: 8px;
    padding: 12px 16px;
    border-radius: var(--radius);
    outline-offset: -2px;
  }

  h2 {
    font-size: 14px;
  }

  .entry,
  p {
    padding: 8px 16px;
    border-top: 1px solid var(--line);
  }

  .entry {
    display: grid;
    grid-template-columns: 240px minmax(0, 1fr) auto;
    align-items: start;
    line-height: 21px;
    gap: 2px 16px;
  }

  .cluster {
    justify-content: end;
    gap: 4px;
  }

  dl {
    margin: 6px 0 4px 5px;
    padding-left: 12px;
    border-left: 1px solid var(--line-strong);
    line-height: 1.7;
  }

  dd {
    padding-left: 2ch;
  }

  @container (width < 700px) {
    .entry {
      grid-template-columns: minmax(0, 1fr) auto;
    }

    .value {
      grid-area: 2 / 1 / 3 / 3;
    }
  }
</style>
