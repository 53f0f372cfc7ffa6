<script lang="ts">
  import { path, request } from "../../api/client.ts";
  import Ago from "../../components/Ago.svelte";
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import PageHeader from "../../components/PageHeader.svelte";
  import Pill from "../../components/Pill.svelte";
  import Table from "../../components/Table.svelte";
  import { confirmFirst } from "../../lib/confirm.svelte.ts";
  import { EMPTY } from "../../lib/format.ts";
  import { Poll } from "../../lib/poll.svelte.ts";
  import type { Key } from "./key.ts";
  import NewKey from "./NewKey.svelte";

  const poll = new Poll<{ keys: Key[] }>(() => "/keys", 15_000);

  let minting = $state(false);

  function revoke({ id, name }: Key): void {
    confirmFirst({
      title: `Revoke ${name}?`,
      detail: "The agent that uses it is locked out within 30 seconds. Its workspaces stay.",
      verb: "Revoke",
      action: () => request("DELETE", path`/keys/${id}`).then(poll.refresh),
    });
  }
</script>

{#snippet name(key: Key)}
  <span class="cluster">
    <strong class="wrap">{key.name}</strong>
    {#if key.raw_capabilities}<Pill label="raw capabilities" tone="warn" />{/if}
  </span>
{/snippet}
{#snippet workspaces(key: Key)}
  <code class="wrap">{key.workspaces.join(", ")}</code>
  {#if key.default_workspace}<p class="muted small wrap">default: {key.default_workspace}</p>{/if}
{/snippet}
{#snippet secrets(key: Key)}<code class="wrap">{key.secrets.join(", ") || EMPTY}</code>{/snippet}
{#snippet browsers(key: Key)}{key.max_browsers ?? "no limit"}{/snippet}
{#snippet created(key: Key)}<span class="muted"><Ago at={key.created} /></span>{/snippet}
{#snippet actions(key: Key)}
  <button class="button" aria-label="Revoke {key.name}" onclick={() => revoke(key)}>Revoke</button>
{/snippet}

<PageHeader title="Keys" detail="One for each agent, limited to its own workspaces, secrets and browsers.">
  <button class="button primary" onclick={() => (minting = true)}>New key</button>
</PageHeader>

<Loaded {poll} what="the keys">
  {#snippet children({ keys })}
    {#if keys.length}
      <Table
        label="Keys"
        items={keys}
        key={(key) => key.id}
        columns={[
          { label: "Name", cell: name },
          { label: "Workspaces", cell: workspaces },
          { label: "Secrets", minor: true, cell: secrets },
          { label: "Browsers", width: "96px", minor: true, cell: browsers },
          { label: "Made", width: "112px", minor: true, cell: created },
          { label: "Action", width: "104px", end: true, cell: actions },
        ]}
      />
    {:else}
      <Empty
        icon="key"
        title="No keys yet"
        detail="The shared token reaches every workspace and secret. Give each agent a key to keep them apart."
      />
    {/if}
  {/snippet}
</Loaded>

{#if minting}
  <NewKey onminted={poll.refresh} onclose={() => (minting = false)} />
{/if}
