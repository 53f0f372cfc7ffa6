<script lang="ts">
  import { path, request } from "../../api/client.ts";
  import Ago from "../../components/Ago.svelte";
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Table from "../../components/Table.svelte";
  import { confirmFirst } from "../../lib/confirm.svelte.ts";
  import { Poll } from "../../lib/poll.svelte.ts";
  import type { TabProps } from "../tabs.ts";

  interface Site {
    site: string;
    cookies: number;
    http_only: number;
    local_storage: number;
    session_storage: number;
  }

  type Stored = { from: "saved" | "snapshot"; at: number; sites: Site[] } | { from: null };

  let { row }: TabProps = $props();

  const route = $derived(path`/workspaces/${row.key}/site-data`);
  const poll = new Poll<Stored>(() => route, 10_000);

  function clear(): void {
    const held = row.attached ? " The open browser stays signed in until it is ended." : "";
    confirmFirst({
      title: `Clear the site data of ${row.key}?`,
      detail: `Its stored cookies, storage and tabs are deleted.${held}`,
      verb: "Clear",
      action: () => request("DELETE", route).then(poll.refresh),
    });
  }
</script>

{#snippet name(site: Site)}<code class="wrap">{site.site}</code>{/snippet}
{#snippet cookies(site: Site)}{site.cookies}{/snippet}
{#snippet httpOnly(site: Site)}{site.http_only}{/snippet}
{#snippet local(site: Site)}{site.local_storage}{/snippet}
{#snippet session(site: Site)}{site.session_storage}{/snippet}

<Loaded {poll} what="the site data">
  {#snippet children(stored)}
    {#if stored.from}
      <div class="cluster spread">
        <p class="muted">
          {stored.from === "saved" ? "Saved by the agent" : "Taken when the browser was put away"}
          <Ago at={stored.at} />. The next browser starts with it.
        </p>
        <button class="button" onclick={clear}>Clear site data</button>
      </div>
      {#if stored.sites.length}
        <Table
          label="Sites"
          items={stored.sites}
          key={(site) => site.site}
          columns={[
            { label: "Site", cell: name },
            { label: "Cookies", width: "88px", end: true, cell: cookies },
            { label: "HttpOnly", width: "104px", end: true, minor: true, cell: httpOnly },
            { label: "Local items", width: "112px", end: true, cell: local },
            { label: "Session items", width: "128px", end: true, minor: true, cell: session },
          ]}
        />
      {:else}
        <Empty
          icon="lock"
          title="No site stored anything"
          detail="The browser had no cookies and no storage."
        />
      {/if}
    {:else}
      <Empty
        icon="lock"
        title="No site data"
        detail="Cookies and storage are stored when the agent calls save_site_data, or its idle browser is put away."
      />
    {/if}
  {/snippet}
</Loaded>
