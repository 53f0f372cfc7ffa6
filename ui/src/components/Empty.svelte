<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Tone } from "../lib/tone.ts";
  import Icon from "./Icon.svelte";
  import type { IconName } from "./icons.ts";

  interface Props {
    icon: IconName;
    title: string;
    detail: string;
    tone?: Tone;
    children?: Snippet;
  }

  let { icon, title, detail, tone = "plain", children }: Props = $props();
</script>

<div class="panel" role={tone === "bad" ? "alert" : undefined}>
  <span data-tone={tone}><Icon name={icon} size={22} /></span>
  <h2 class="wrap">{title}</h2>
  <p class="muted wrap">{detail}</p>
  {@render children?.()}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    justify-items: center;
    gap: 6px;
    padding: 56px 20px 44px;
    text-align: center;
  }

  span {
    display: flex;
    margin-bottom: 8px;
    padding: 11px;
    border-radius: 12px;
    background: var(--wash);
    color: var(--tone);
  }

  p {
    max-width: 52ch;
    margin-bottom: 12px;
  }
</style>
