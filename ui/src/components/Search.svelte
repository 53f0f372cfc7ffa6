<script lang="ts">
  import Icon from "./Icon.svelte";

  let { label, onsearch }: { label: string; onsearch: (text: string) => void } = $props();

  let input: HTMLInputElement;

  function focusOnSlash(event: KeyboardEvent): void {
    if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    input.focus();
  }
</script>

<svelte:window onkeydown={focusOnSlash} />

<search>
  <Icon name="search" />
  <input
    bind:this={input}
    class="field"
    type="search"
    maxlength="64"
    spellcheck="false"
    aria-label={label}
    aria-keyshortcuts="/"
    placeholder={label}
    oninput={() => onsearch(input.value.trim())}
  />
</search>

<style>
  search {
    position: relative;
    display: flex;
    flex: 0 1 280px;
    align-items: center;
    color: var(--muted);

    @media (width < 760px) {
      flex-grow: 1;
    }

    :global(svg) {
      position: absolute;
      left: 10px;
    }
  }

  input {
    padding-left: 32px;
    color: var(--text);
  }
</style>
