<script lang="ts">
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import PageHeader from "../../components/PageHeader.svelte";
  import Pill from "../../components/Pill.svelte";
  import Table from "../../components/Table.svelte";
  import { Poll } from "../../lib/poll.svelte.ts";

  interface Secret {
    name: string;
    description?: string;
    keys: string[];
    /** The keys that type a one-time code. */
    codes?: string[];
    origins: string[];
    problems?: string[];
  }

  // Each listing reads every secret, which Secrets Manager bills.
  const poll = new Poll<{ secrets: Secret[] }>(() => "/secrets", 60_000);
</script>

{#snippet name(secret: Secret)}
  <strong class="wrap">{secret.name}</strong>
  {#if secret.description}<p class="muted small wrap">{secret.description}</p>{/if}
{/snippet}
{#snippet keys(secret: Secret)}
  {#each secret.keys as key (key)}
    <p class="cluster">
      <code class="wrap">{key}</code>
      {#if secret.codes?.includes(key)}<Pill label="code" hint="Types the current one-time code" />{/if}
    </p>
  {/each}
{/snippet}
{#snippet origins(secret: Secret)}
  {#each secret.origins as origin (origin)}<p><code class="wrap">{origin}</code></p>{/each}
  {#each secret.problems ?? [] as problem, index (index)}
    <p class="small wrap"><Pill label="mend" tone="warn" /> {problem}</p>
  {/each}
{/snippet}

<PageHeader title="Secrets" detail="What agents can type by name, and where. No value is ever shown." />

<Loaded {poll} what="the secrets">
  {#snippet children({ secrets })}
    {#if secrets.length}
      <Table
        label="Secrets"
        items={secrets}
        key={(secret) => secret.name}
        columns={[
          { label: "Name", width: "28%", cell: name },
          { label: "Keys", width: "28%", cell: keys },
          { label: "Typed only on", cell: origins },
        ]}
      />
    {:else}
      <Empty
        icon="lock"
        title="No secrets yet"
        detail="Set SECRETS_DIRS to a folder that holds a folder for each secret, or on AWS add one to Secrets Manager under SECRETS_PREFIX."
      />
    {/if}
  {/snippet}
</Loaded>
