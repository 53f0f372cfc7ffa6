<script lang="ts">
  import { messageOf } from "../api/client.ts";
  import { asked, type Question } from "../lib/confirm.svelte.ts";
  import { modal } from "../lib/modal.ts";
  import Notice from "./Notice.svelte";

  let { question }: { question: Question } = $props();

  let busy = $state(false);
  let failure = $state("");

  function onclose(): void {
    asked.question = undefined;
  }

  // An action that is under way cannot be called off, and its failure must be seen.
  function oncancel(event: Event): void {
    if (busy) event.preventDefault();
  }

  async function goAhead(): Promise<void> {
    const answered = question;
    busy = true;
    try {
      await answered.action();
      // The operator may have gone elsewhere meanwhile, and been asked something else.
      if (asked.question === answered) onclose();
    } catch (error) {
      failure = messageOf(error);
    } finally {
      busy = false;
    }
  }
</script>

<dialog
  {@attach modal}
  {onclose}
  {oncancel}
  role="alertdialog"
  aria-labelledby="question"
  aria-describedby="at-stake"
>
  <div class="stack">
    <h2 id="question" class="wrap">{question.title}</h2>
    <p id="at-stake" class="muted wrap">{question.detail}</p>
    {#if failure}<Notice tone="bad">{failure}</Notice>{/if}
    <div class="cluster">
      <button class="button" disabled={busy} onclick={onclose}>Cancel</button>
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
