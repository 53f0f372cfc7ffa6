<script lang="ts">
  import type { Row } from "../api/row.ts";
  import { href } from "../lib/route.ts";
  import { tabs } from "./tabs.ts";

  let { row, current }: { row: Row; current?: string } = $props();
</script>

<nav aria-label="Workspace">
  {#each tabs as tab (tab.id)}
    {const greyed = $derived(tab.greyed?.(row))}
    <a
      href={href("workspaces", row.key, tab.id)}
      class={{ greyed }}
      aria-current={tab.id === current ? "page" : undefined}
    >
      {greyed ?? tab.label}
    </a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex-wrap: wrap;
    box-shadow: inset 0 -1px var(--line);
  }

  a {
    padding: 9px clamp(6px, 1.5vw, 12px);
    border-bottom: 2px solid transparent;
    font-weight: 500;
    white-space: nowrap;
    outline-offset: -2px;

    &:hover {
      border-color: var(--line-strong);
    }

    &[aria-current] {
      border-color: var(--accent);
      color: var(--accent);
    }

    &.greyed {
      color: var(--muted);
      font-weight: 400;
    }
  }
</style>
