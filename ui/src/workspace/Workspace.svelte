<script lang="ts">
  import { path } from "../api/client.ts";
  import type { Row } from "../api/row.ts";
  import Icon from "../components/Icon.svelte";
  import Loaded from "../components/Loaded.svelte";
  import { Poll } from "../lib/poll.svelte.ts";
  import { href } from "../lib/route.ts";
  import NotFound from "../shell/NotFound.svelte";
  import HelpNotice from "./HelpNotice.svelte";
  import Masthead from "./Masthead.svelte";
  import TabBar from "./TabBar.svelte";
  import { tabs } from "./tabs.ts";

  let { name, rest }: { name: string; rest: string[] } = $props();

  const poll = new Poll<Row>(() => path`/workspaces/${name}`, 2000);
  const tab = $derived(tabs.find(({ id }) => id === (rest[0] ?? "")));
  const missing = $derived(poll.error?.status === 404 || poll.error?.status === 400);
</script>

<svelte:head><title>{name} · gridwright</title></svelte:head>

<a class="muted small" href={href("workspaces")}><Icon name="left" size={14} /> Workspaces</a>

{#if missing || !poll.data}<h1 class="clip">{name}</h1>{/if}

{#if missing}
  <NotFound title="No such workspace" detail="It was deleted, it expired, or no agent has used this name." />
{:else}
  <Loaded {poll} what="the workspace">
    {#snippet children(row)}
      <Masthead {row} refresh={poll.refresh} />
      <TabBar {row} current={tab?.id} />
      {#if row.help}<HelpNotice {row} linked={tab?.id !== "live"} />{/if}
      {#if tab}
        <tab.view {row} rest={rest.slice(1)} refresh={poll.refresh} />
      {:else}
        <NotFound title="No such tab" detail="Choose one of the tabs above." />
      {/if}
    {/snippet}
  </Loaded>
{/if}

<style>
  a {
    display: flex;
    align-items: center;
    gap: 2px;
    width: fit-content;
    margin: 0 0 -4px -4px;

    &:hover {
      color: var(--text);
    }
  }
</style>
