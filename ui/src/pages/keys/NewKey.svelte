<script lang="ts">
  import { messageOf, request } from "../../api/client.ts";
  import CopyButton from "../../components/CopyButton.svelte";
  import Notice from "../../components/Notice.svelte";
  import { modal } from "../../lib/modal.ts";
  import type { Minted } from "./key.ts";

  let { onminted, onclose }: { onminted: () => void; onclose: () => void } = $props();

  const FIELDS = [
    { name: "name", label: "Name", example: "billing agent", required: true },
    { name: "workspaces", label: "Workspaces", example: "billing, billing-*", required: true },
    { name: "default_workspace", label: "Default workspace", example: "none" },
    { name: "secrets", label: "Secrets that it may type", example: "none" },
    { name: "max_browsers", label: "Most live browsers", example: "no limit" },
  ];

  let minted = $state<Minted>();
  let busy = $state(false);
  let failure = $state("");

  async function onsubmit(event: SubmitEvent & { currentTarget: HTMLFormElement }): Promise<void> {
    event.preventDefault();
    // The server reads lists with commas, numbers as text, and an empty field as unset.
    const body = Object.fromEntries(new FormData(event.currentTarget));
    busy = true;
    try {
      minted = await request<Minted>("POST", "/keys", { body });
      onminted();
    } catch (error) {
      failure = messageOf(error);
    } finally {
      busy = false;
    }
  }

  // Closing now would lose a key that is being made.
  function oncancel(event: Event): void {
    if (busy) event.preventDefault();
  }
</script>

<dialog {@attach modal} {onclose} {oncancel} aria-labelledby="new-key">
  {#if minted}
    <div class="stack">
      <h2 id="new-key" class="wrap">The key for {minted.name}</h2>
      <Notice tone="warn">Copy it now. It is stored hashed and cannot be shown again.</Notice>
      <div class="panel cluster spread key">
        <code class="wrap">{minted.key}</code>
        <CopyButton text={minted.key} what="the key" />
      </div>
      <div class="cluster buttons">
        <button class="button primary" onclick={onclose} {@attach (button) => button.focus()}>Done</button>
      </div>
    </div>
  {:else}
    <form class="stack" {onsubmit}>
      <div>
        <h2 id="new-key">New key</h2>
        <p class="muted">Separate names with commas. <code>*</code> stands for any characters.</p>
      </div>
      {#each FIELDS as { name, label, example, required } (name)}
        <label class="labelled">
          {label}
          <input class="field" {name} {required} placeholder={example} autocomplete="off" />
        </label>
      {/each}
      <label class="cluster small">
        <input type="checkbox" name="raw_capabilities" value="true" /> May pass raw capabilities to the Grid
      </label>
      {#if failure}<Notice tone="bad">{failure}</Notice>{/if}
      <div class="cluster buttons">
        <button class="button" type="button" disabled={busy} onclick={onclose}>Cancel</button>
        <button class="button primary" disabled={busy}>Make the key</button>
      </div>
    </form>
  {/if}
</dialog>

<style>
  dialog > * {
    width: 460px;
    max-width: 100%;
    padding: 24px;
  }

  .key {
    flex-wrap: nowrap;
    padding: 10px 12px;
  }

  .buttons {
    justify-content: end;
  }
</style>
