<script lang="ts">
  import SourcePill from "../../components/SourcePill.svelte";
  import type { Fact } from "./facts.ts";

  let { title, detail, facts }: { title: string; detail: string; facts: Fact[] } = $props();
</script>

<section class="panel" aria-label={title}>
  <header class="cluster spread">
    <h2 class="eyebrow">{title}</h2>
    <p class="muted small">{detail}</p>
  </header>
  <dl>
    {#each facts as { label, value, mono, setBy = [] } (label)}
      <div>
        <dt class="eyebrow">{label}</dt>
        <dd class="cluster">
          <span class={["wrap", { mono }]}>{value}</span>
          {#each setBy as pill (pill.of)}<SourcePill {...pill} />{/each}
        </dd>
      </div>
    {/each}
  </dl>
</section>

<style>
  header {
    padding: 12px 16px;
    border-bottom: 1px solid var(--line);
  }

  h2 {
    color: var(--text);
    font-size: 12px;
  }

  dl {
    padding: 8px 16px;
  }

  div {
    display: grid;
    grid-template-columns: 112px minmax(0, 1fr);
    align-items: baseline;
    padding: 7px 0;
  }

  dt {
    font-weight: 500;
  }

  span {
    margin-right: auto;
  }
</style>
