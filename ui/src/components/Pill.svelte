<script lang="ts">
  import type { Tone } from "../lib/tone.ts";

  interface Props {
    label: string;
    tone?: Tone;
    dot?: boolean;
    hint?: string;
  }

  let { label, tone = "plain", dot = false, hint }: Props = $props();
</script>

<span class={["pill", { dot }]} data-tone={tone} title={hint}>{label}</span>

<style>
  .pill {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 6px;
    height: 21px;
    padding: 0 8px;
    border-radius: 11px;
    background: var(--wash);
    color: var(--tone);
    font: 500 12px/1 var(--sans);
    white-space: nowrap;
  }

  .dot::before {
    content: "";
    width: 6px;
    height: 6px;
    border-radius: 50%;
    background: currentColor;
  }
</style>
