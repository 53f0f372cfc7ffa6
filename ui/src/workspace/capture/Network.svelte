<script lang="ts">
  import { messageOf, path, request } from "../../api/client.ts";
  import Icon from "../../components/Icon.svelte";
  import Notice from "../../components/Notice.svelte";
  import Pill from "../../components/Pill.svelte";
  import Segments from "../../components/Segments.svelte";
  import Table from "../../components/Table.svelte";
  import { bytes, duration, EMPTY } from "../../lib/format.ts";
  import { Poll } from "../../lib/poll.svelte.ts";
  import { href } from "../../lib/route.ts";
  import type { TabProps } from "../tabs.ts";
  import Captured from "./Captured.svelte";
  import { type Listing, outcome, type Request, timeOfDay } from "./entries.ts";
  import RequestDetail from "./RequestDetail.svelte";

  const FILTERS = { all: "All", xhr: "Fetch and XHR", failed: "Failed" };

  let { row, rest }: TabProps = $props();

  let filter = $state<keyof typeof FILTERS>("all");
  let failure = $state("");
  const base = $derived(path`/workspaces/${row.key}/network`);
  const poll = new Poll<Listing<Request>>(() => base + path`?filter=${filter}`, 3000);

  // A plain link could not carry the token.
  async function saveHar(): Promise<void> {
    try {
      const har = new Blob([JSON.stringify(await request("GET", `${base}.har`))]);
      const link = Object.assign(document.createElement("a"), {
        href: URL.createObjectURL(har),
        download: `${row.key}.har`,
      });
      link.click();
      URL.revokeObjectURL(link.href);
      failure = "";
    } catch (error) {
      failure = messageOf(error);
    }
  }
</script>

{#snippet status(entry: Request)}<Pill {...outcome(entry)} />{/snippet}
{#snippet target({ id, method, url }: Request)}
  <a class="row-link clip mono" href={href("workspaces", row.key, "network", String(id))} title={url}>
    <span class="muted">{method}</span>
    {url}
  </a>
{/snippet}
{#snippet kind({ type }: Request)}<span class="muted">{type}</span>{/snippet}
{#snippet size({ size }: Request)}<span class="muted">
    {size === undefined ? EMPTY : bytes(size)}
  </span>{/snippet}
{#snippet took({ ms }: Request)}<span class="muted">{ms === undefined ? EMPTY : duration(ms)}</span>{/snippet}
{#snippet when({ at }: Request)}<span class="muted">{timeOfDay(at)}</span>{/snippet}

{#if failure}<Notice tone="bad">Could not export the HAR. {failure}</Notice>{/if}
<Captured {poll} what="requests">
  {#snippet controls()}
    <Segments label="Filter" choices={FILTERS} chosen={filter} onchoose={(id) => (filter = id)} />
    <button class="button" onclick={saveHar}><Icon name="download" size={14} /> Export HAR</button>
  {/snippet}
  {#snippet table(entries)}
    <Table
      label="Requests"
      items={entries}
      key={(entry) => entry.id}
      columns={[
        { label: "Status", width: "95px", cell: status },
        { label: "Request", cell: target },
        { label: "Type", width: "95px", minor: true, cell: kind },
        { label: "Size", width: "85px", end: true, minor: true, cell: size },
        { label: "Took", width: "80px", end: true, minor: true, cell: took },
        { label: "Time", width: "120px", end: true, minor: true, cell: when },
      ]}
    />
  {/snippet}
</Captured>
{#if rest[0]}
  {#key rest[0]}
    <RequestDetail
      address={base + path`/${rest[0]}`}
      onclose={() => (location.hash = href("workspaces", row.key, "network"))}
    />
  {/key}
{/if}
