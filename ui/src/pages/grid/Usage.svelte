<script lang="ts">
  let { used, slots }: { used: number; slots: number } = $props();
</script>

<span class="track" aria-hidden="true">
  <span style:width="{Math.min(100, (100 * used) / (slots || 1))}%"></span>
</span>

<style>
  span {
    display: block;
    height: 6px;
    border-radius: 3px;
    background: var(--accent);
  }

  .track {
    flex: 1;
    min-width: 28px;
    background: var(--line);
  }
</style>
