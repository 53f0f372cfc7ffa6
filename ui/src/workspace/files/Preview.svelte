<script lang="ts">
  import { messageOf } from "../../api/client.ts";
  import { bytes } from "../../lib/format.ts";
  import { type Entry, kindOf } from "./entry.ts";

  const TEXT_BYTES = 100_000;

  let { file }: { file: Entry } = $props();

  let broken = $state(false);
  const kind = $derived(broken || !file.size ? "other" : kindOf(file));

  async function head(): Promise<string> {
    const response = await fetch(file.url, { headers: { range: `bytes=0-${TEXT_BYTES - 1}` } });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return response.text();
  }
</script>

{#if kind === "image"}
  <img src={file.url} alt={file.name} onerror={() => (broken = true)} />
{:else if kind === "video"}
  <video src={file.url} controls muted onerror={() => (broken = true)}></video>
{:else if kind === "text"}
  {#await head()}
    <p class="muted">Loading…</p>
  {:then text}
    <pre class="wrap">{text}</pre>
    {#if file.size > TEXT_BYTES}<p class="muted">
        These are the first {bytes(TEXT_BYTES)}. Download it for the rest.
      </p>{/if}
  {:catch error}
    <p class="muted" role="alert">Could not read the file: {messageOf(error)}</p>
  {/await}
{:else}
  <p class="muted">
    {file.size ? "This file cannot be shown here. Download it to open it." : "This file is empty."}
  </p>
{/if}

<style>
  img,
  video {
    max-width: 100%;
    margin: auto;
    box-shadow: 0 0 0 1px var(--line);
  }

  video {
    max-height: 100%;
  }

  pre {
    white-space: pre-wrap;
  }

  p {
    margin: auto;
    padding: 16px;
  }
</style>
