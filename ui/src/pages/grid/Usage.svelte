<script lang="ts">
  let { used, slots }: { used: number; slots: number } = $props();
</script>

<span class="track" data-tone={used >= slots ? "warn" : "accent"} aria-hidden="true">
  <span style:width="{Math.min(100, (100 * used) / (slots || 1))}%"></span>
</span>

<style>
  span {
    display: block;
    height: 6px;
    border-radius: 3px;
    background: var(--tone);
  }

  .track {
    flex: 1;
    background: var(--line);
  }
</style>
