<!-- @component An alert, confirm or prompt of the watched page, which no frame can show. -->
<script lang="ts">
  import type { Input } from "./input.ts";

  let { message, send }: { message: string; send?: (input: Input) => void } = $props();

  let text = $state("");

  function accept(event: SubmitEvent): void {
    event.preventDefault();
    send?.({ type: "dialog", accept: true, text: text || undefined });
  }
</script>

<form class="panel stack" aria-label="The page's dialog" onsubmit={accept}>
  <h2 class="eyebrow">The page says</h2>
  <p class="wrap">{message}</p>
  {#if send}
    <input
      class="field"
      aria-label="Answer, if it asks for one"
      placeholder="Answer, if it asks for one"
      autocomplete="off"
      bind:value={text}
      {@attach (input) => input.focus({ preventScroll: true })}
    />
    <div class="cluster">
      <button class="button" type="button" onclick={() => send({ type: "dialog", accept: false })}>
        Dismiss
      </button>
      <button class="button primary">Accept</button>
    </div>
  {:else}
    <p class="muted small">It waits for the agent, or for you to take control.</p>
  {/if}
</form>

<style>
  form {
    position: absolute;
    top: 24px;
    gap: 10px;
    width: min(420px, 90%);
    padding: 16px;
    box-shadow: var(--shadow-lifted);
  }

  p {
    max-height: 8lh;
    overflow: auto;
  }

  .cluster {
    justify-content: end;
  }
</style>
