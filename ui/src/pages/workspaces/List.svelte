<script lang="ts">
  import type { Row } from "../../api/row.ts";
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Notice from "../../components/Notice.svelte";
  import PageHeader from "../../components/PageHeader.svelte";
  import Pager from "../../components/Pager.svelte";
  import Search from "../../components/Search.svelte";
  import Segments from "../../components/Segments.svelte";
  import { Paging } from "../../lib/paging.svelte.ts";
  import { Poll } from "../../lib/poll.svelte.ts";
  import HelpNotice from "../../workspace/HelpNotice.svelte";
  import Connect from "./Connect.svelte";
  import Rows from "./Rows.svelte";
  import { DETAILS, listPath, type View, VIEWS } from "./views.ts";

  let view = $state<View>("recent");
  let query = $state("");
  const paging = new Paging();
  const poll = new Poll<{ workspaces: Row[]; next: string | null }>(
    () => listPath(view, query, paging.cursor),
    3000,
  );

  // An agent that is waiting for a person may be on any page of the list.
  const waiting = new Poll<{ workspaces: Row[] }>(() => "/workspaces?asking=true", 3000);
  const asking = $derived.by(() => {
    const rows = [waiting, poll].flatMap(({ data }) => data?.workspaces ?? []);
    const byKey = Object.fromEntries(rows.map((row) => [row.key, row]));
    return Object.values(byKey).filter((row) => row.help && !row.control);
  });

  function onsearch(text: string): void {
    query = text;
    paging.reset();
  }

  function onchoose(id: View): void {
    view = id;
    paging.reset();
  }
</script>

<PageHeader title="Workspaces" detail={DETAILS[view]}>
  <Search label="Search by name" {onsearch} />
</PageHeader>

<Segments label="Show" choices={VIEWS} chosen={view} {onchoose} />

<Loaded {poll} what="the workspaces">
  {#snippet children({ workspaces, next })}
    {#if workspaces.some((row) => row.live === null)}
      <Notice tone="warn">The Grid is not answering, so it is not known which browsers are live.</Notice>
    {/if}
    {#each asking as row (row.key)}<HelpNotice {row} />{/each}
    {#if workspaces.length}
      <Rows rows={workspaces} />
    {:else if next || paging.number > 1}
      <Empty
        icon="search"
        title="Nothing on this page"
        detail={next ? "There are more names to look through." : "The list ends here."}
      />
    {:else if query}
      <Empty icon="search" title="No workspace matches" detail="No workspace's name holds “{query}”." />
    {:else}
      <Connect />
    {/if}
    <Pager {paging} {next} />
  {/snippet}
</Loaded>
