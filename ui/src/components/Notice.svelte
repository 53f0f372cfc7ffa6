<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Tone } from "../lib/tone.ts";
  import Icon from "./Icon.svelte";
  import type { IconName } from "./icons.ts";

  interface Props {
    tone: Tone;
    icon?: IconName;
    children: Snippet;
    action?: Snippet;
  }

  let { tone, icon = "alert", children, action }: Props = $props();
</script>

<div class="cluster" data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
  <Icon name={icon} />
  <p class="wrap">{@render children()}</p>
  {@render action?.()}
</div>

<style>
  div {
    gap: 8px 10px;
    padding: 9px 14px;
    border: 1px solid color-mix(in srgb, var(--tone) 22%, transparent);
    border-radius: var(--radius);
    background: var(--wash);
    color: var(--tone);
    font-size: 13.5px;
  }

  p {
    flex: 1 1 200px;
    color: var(--text);
  }
</style>
