<script lang="ts">
  import Icon from "./Icon.svelte";

  let { text, what }: { text: string; what: string } = $props();

  let copied = $state(false);

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    copied = true;
    setTimeout(() => (copied = false), 1500);
  }
</script>

<!-- Plain HTTP on another host has no clipboard. -->
{#if window.isSecureContext}
  <button class="button quiet square" aria-label={copied ? "Copied" : `Copy ${what}`} onclick={copy}>
    <Icon name={copied ? "check" : "copy"} />
  </button>
{/if}
