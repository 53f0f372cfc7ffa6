<script lang="ts">
  import CopyButton from "../../components/CopyButton.svelte";
  import Empty from "../../components/Empty.svelte";
  import Segments from "../../components/Segments.svelte";
  import { Poll } from "../../lib/poll.svelte.ts";
  import { clients, snippet } from "./snippets.ts";

  const server = new Poll<{ public_url: string | null }>(() => "/server", 60_000);

  let client = $state<keyof typeof clients>("claude");
  const text = $derived(snippet(client, server.data?.public_url ?? location.origin));
</script>

<Empty
  icon="window"
  tone="accent"
  title="Connect your first agent"
  detail="A workspace appears here as soon as an agent opens a browser in it. Give each agent a name of its own."
>
  <div class="sample">
    <div class="cluster spread">
      <Segments label="Client" choices={clients} chosen={client} onchoose={(id) => (client = id)} />
      <CopyButton {text} what="the snippet" />
    </div>
    <pre class="wrap">{text}</pre>
  </div>
  <p class="muted small"><code>AUTH_TOKEN</code> is the callers' token, not the one you signed in with.</p>
</Empty>

<style>
  .sample {
    width: min(100%, 620px);
    margin-bottom: 6px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--page);
    text-align: left;
  }

  .cluster {
    padding: 8px;
    border-bottom: 1px solid var(--line);
  }

  pre {
    padding: 14px 16px;
    line-height: 1.7;
    white-space: pre-wrap;
  }
</style>
