<script lang="ts">
  import { untrack } from "svelte";
  import Icon from "../../components/Icon.svelte";
  import Notice from "../../components/Notice.svelte";
  import Pill from "../../components/Pill.svelte";
  import type { Tone } from "../../lib/tone.ts";
  import type { TabProps } from "../tabs.ts";
  import { Control } from "./control.svelte.ts";
  import { Feed } from "./feed.svelte.ts";
  import PageDialog from "./PageDialog.svelte";
  import Screen from "./Screen.svelte";

  let { row, refresh }: Omit<TabProps, "rest"> = $props();

  const [workspace, onchange] = untrack(() => [row.key, refresh] as const);
  const feed = new Feed(workspace, onchange);
  const control = new Control(workspace, onchange);

  let toggle: HTMLButtonElement;
  const mine = $derived(control.state !== "off");
  const send = $derived(control.state === "held" ? control.send : undefined);

  const status: { label: string; tone: Tone; detail: string } = $derived.by(() => {
    // First, so that nobody works a page through a picture that has stopped.
    if (feed.trouble) return { label: "reconnecting", tone: "warn", detail: feed.trouble };
    if (control.state === "held") {
      const detail =
        "Your mouse, keys and pasted text go to the page, and the agent waits. Shift+Esc frees your keyboard.";
      return { label: "you have control", tone: "accent", detail };
    }
    if (control.state === "pending") {
      return {
        label: "pending",
        tone: "warn",
        detail: `Waiting for ${row.running ?? "the running call"} to end.`,
      };
    }
    const detail = row.control ? "Someone else has control." : "Watching sends no input.";
    return { label: "watching", tone: "good", detail };
  });
</script>

{#if control.failure}<Notice tone="bad">{control.failure}</Notice>{/if}

<section class="panel" aria-label="Live view">
  <div class="bar cluster">
    <span class="cluster" role="status"><Pill label={status.label} tone={status.tone} dot /></span>
    <span class="address clip mono muted">{feed.page?.url ?? row.url}</span>
    <button bind:this={toggle} class="button primary" onclick={mine ? control.handBack : control.take}>
      <Icon name={mine ? "check" : "pointer"} size={14} />
      {mine ? "Hand back" : "Take control"}
    </button>
  </div>
  <div class="stage">
    {#if feed.frame}
      <Screen
        frame={feed.frame}
        scale={feed.page?.scale || 1}
        send={feed.dialog === undefined ? send : undefined}
        onleave={() => toggle.focus()}
      />
    {:else}
      <p class="muted">Waiting for the first frame…</p>
    {/if}
    {#if feed.dialog !== undefined}
      {#key feed.dialog}<PageDialog message={feed.dialog} {send} />{/key}
    {/if}
  </div>
  <p class="bar muted small wrap">{status.detail}</p>
</section>

<style>
  .bar {
    gap: 10px;
    padding: 8px 12px;
  }

  .address {
    flex: 1 1 40px;
    padding: 6px 10px;
    border-radius: var(--radius-small);
    background: var(--sunken);
  }

  .stage {
    position: relative;
    display: grid;
    place-items: center;
    min-height: 260px;
    border-block: 1px solid var(--line);
    background: var(--sunken);
  }
</style>
