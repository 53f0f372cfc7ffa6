<script lang="ts">
  import Icon from "./Icon.svelte";

  let { browser, size = 20 }: { browser: string | null; size?: number } = $props();
</script>

<span role="img" aria-label={browser ?? "no browser yet"}>
  {#if browser === "chrome"}
    <svg width={size} height={size} viewBox="0 0 24 24">
      <circle cx="12" cy="12" r="11" fill="#f5bd2b" />
      <path d="M21.5 6.5A11 11 0 0 0 2.5 6.5L7.2 14.8 12 6.5z" fill="#e2503f" />
      <path d="M2.5 6.5A11 11 0 0 0 12 23l4.8-8.2H7.2z" fill="#33a159" />
      <circle cx="12" cy="12" r="4.9" fill="#3d7fe8" stroke="#fff" stroke-width="1.3" />
    </svg>
  {:else if browser === "firefox"}
    <svg width={size} height={size} viewBox="0 0 24 24">
      <circle cx="12" cy="12" r="8" fill="#7245d6" />
      <path
        d="M15 1c5 3 8 7 8 11.5a11 10.5 0 0 1-22 0c0-3 1-6 3.5-8.5L6 7l3-1.5v3l3.5 1.5-4.5 2.5a4.8 4.8 0 0 0 9.5-1C17.5 7 13 6 15 1z"
        fill="#f77e26"
      />
    </svg>
  {:else}
    <Icon name="window" {size} />
  {/if}
</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    color: var(--muted);
  }
</style>
