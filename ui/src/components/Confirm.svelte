<script lang="ts">
  import { messageOf } from "../api/client.ts";
  import type { Question } from "../lib/confirm.svelte.ts";
  import { modal } from "../lib/modal.ts";
  import Notice from "./Notice.svelte";

  let { question, onclose }: { question: Question; onclose: () => void } = $props();

  let busy = $state(false);
  let failure = $state("");

  async function goAhead(): Promise<void> {
    busy = true;
    try {
      await question.action();
      onclose();
    } catch (error) {
      failure = messageOf(error);
    } finally {
      busy = false;
    }
  }
</script>

<dialog {@attach modal} {onclose} role="alertdialog" aria-labelledby="question" aria-describedby="at-stake">
  <div class="stack">
    <h2 id="question" class="wrap">{question.title}</h2>
    <p id="at-stake" class="muted wrap">{question.detail}</p>
    {#if failure}<Notice tone="bad">{failure}</Notice>{/if}
    <div class="cluster">
      <button class="button" onclick={onclose}>Cancel</button>
      <button class="button danger" disabled={busy} onclick={goAhead}>{question.verb}</button>
    </div>
  </div>
</dialog>

<style>
  dialog {
    width: 440px;
  }

  .stack {
    gap: 10px;
    padding: 20px;
  }

  .cluster {
    justify-content: end;
    margin-top: 8px;
  }
</style>
