<script lang="ts">
  import { path, request } from "../api/client.ts";
  import BrowserMark from "../components/BrowserMark.svelte";
  import Icon from "../components/Icon.svelte";
  import { confirmFirst } from "../lib/confirm.svelte.ts";
  import { href } from "../lib/route.ts";
  import StatePills from "./StatePills.svelte";
  import type { TabProps } from "./tabs.ts";

  let { row, refresh }: Omit<TabProps, "rest"> = $props();

  function end(): void {
    confirmFirst({
      title: `End the browser of ${row.key}?`,
      detail: "Its tabs close and a running call is cut short. The workspace keeps its settings and files.",
      verb: "End browser",
      action: () => request("DELETE", path`/workspaces/${row.key}/session`).then(refresh),
    });
  }

  function remove(): void {
    confirmFirst({
      title: `Delete ${row.key}?`,
      detail: "This ends its browser and removes all that it stored, kept files too. It cannot be undone.",
      verb: "Delete workspace",
      action: async () => {
        await request("DELETE", path`/workspaces/${row.key}`);
        location.hash = href("workspaces");
      },
    });
  }
</script>

<header>
  <span class="mark panel"><BrowserMark browser={row.browser} size={26} /></span>
  <div class="identity">
    <div class="cluster">
      <h1 class="clip">{row.key}</h1>
      <StatePills {row} />
    </div>
    <!-- Text, not a link: the address is a stranger's, and may mean something else on the operator's network. -->
    <p class="small">
      {#if row.title}<span class="clip title" title={row.title}>{row.title}</span>{/if}
      <span class="clip muted" title={row.url}>{row.url || "No page yet"}</span>
    </p>
  </div>
  <div class="cluster">
    <button class="button" disabled={!row.attached && row.running !== "open_session"} onclick={end}>
      <Icon name="power" size={14} /> End
    </button>
    <button class="button" onclick={remove}><Icon name="trash" size={14} /> Delete</button>
  </div>
</header>

<style>
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 12px 14px;
  }

  .mark {
    display: flex;
    padding: 10px;
  }

  .identity {
    flex: 1 1 240px;
    min-width: 0;
  }

  h1 {
    margin-right: 2px;
  }

  p {
    display: flex;
    gap: 8px;
    margin-top: 2px;
  }

  .title {
    flex: none;
    max-width: 50%;
  }
</style>
