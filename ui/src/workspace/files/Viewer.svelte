<script lang="ts">
  import { SvelteMap } from "svelte/reactivity";
  import { messageOf, path, request } from "../../api/client.ts";
  import Icon from "../../components/Icon.svelte";
  import Notice from "../../components/Notice.svelte";
  import { asked, confirmFirst } from "../../lib/confirm.svelte.ts";
  import { bytes, localTime } from "../../lib/format.ts";
  import { modal } from "../../lib/modal.ts";
  import { type Entry, identity } from "./entry.ts";
  import Preview from "./Preview.svelte";

  interface Props {
    /** The file on show. Unset, the viewer closes. */
    file: Entry | undefined;
    files: Entry[];
    /** The folder's path in the admin API. */
    base: string;
    keepable: boolean;
    onchange: () => Promise<void>;
  }

  let { file = $bindable(), files, base, keepable, onchange }: Props = $props();

  /** How keeping went, by file: the viewer may have moved on by the time that is known. */
  const outcomes = new SvelteMap<string, { tone: "good" | "bad"; text: string }>();
  const said = $derived(file && outcomes.get(identity(file)));
  const index = $derived(files.findIndex((other) => other.uri === file?.uri));

  function step(by: number): void {
    file = files[index + by] ?? file;
  }

  function onkeydown({ key, target }: KeyboardEvent): void {
    if (asked.question || target instanceof HTMLVideoElement) return;
    if (key === "ArrowLeft") step(-1);
    if (key === "ArrowRight") step(1);
  }

  async function keep(entry: Entry): Promise<void> {
    try {
      const kept = await request<Entry>("PUT", base + path`/${entry.name}/kept`);
      outcomes.set(identity(entry), { tone: "good", text: `Kept as ${kept.name}. It will not expire.` });
      await onchange();
    } catch (error) {
      outcomes.set(identity(entry), { tone: "bad", text: messageOf(error) });
    }
  }

  function remove({ name }: Entry): void {
    confirmFirst({
      title: `Delete ${name}?`,
      detail: "The file is removed for good, and links to it stop working.",
      verb: "Delete file",
      action: async () => {
        await request("DELETE", base + path`/${name}`);
        await onchange();
        file = undefined;
      },
    });
  }
</script>

<svelte:window {onkeydown} />

{#if file}
  {const shown = $derived(file)}
  <dialog {@attach modal} onclose={() => (file = undefined)} aria-labelledby="file-name">
    <div class="bar cluster">
      <div class="about">
        <h2 id="file-name" class="clip">{shown.name}</h2>
        <p class="clip muted small">
          {bytes(shown.size)} · {shown.content_type} · {localTime(shown.created)}
        </p>
      </div>
      <button class="button quiet square step" aria-label="Previous file" onclick={() => step(-1)}>
        <Icon name="left" />
      </button>
      <button class="button quiet square step" aria-label="Next file" onclick={() => step(1)}>
        <Icon name="right" />
      </button>
      <a
        class="button"
        href={files[index]?.url ?? shown.url}
        download={shown.name}
        target="_blank"
        rel="noreferrer"
      >
        <Icon name="download" size={14} /> Download
      </a>
      {#if keepable}
        <button class="button" disabled={said?.tone === "good"} onclick={() => keep(shown)}>
          <Icon name="keep" size={14} /> Keep
        </button>
      {/if}
      <button class="button" onclick={() => remove(shown)}><Icon name="trash" size={14} /> Delete</button>
      <button class="button quiet square close" aria-label="Close" onclick={() => (file = undefined)}>
        <Icon name="close" />
      </button>
    </div>
    {#if said}
      <div class="bar">
        <Notice tone={said.tone} icon={said.tone === "good" ? "keep" : "alert"}>{said.text}</Notice>
      </div>
    {/if}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
    <div class="stage" role="region" aria-label="Contents" tabindex="0">
      {#key identity(shown)}<Preview file={shown} />{/key}
    </div>
  </dialog>
{/if}

<style>
  dialog[open] {
    display: flex;
    flex-direction: column;
    width: 1100px;
    height: min(800px, 92dvh);
  }

  .bar {
    padding: 10px 50px 10px 16px;
    border-bottom: 1px solid var(--line);
  }

  .about {
    flex: 1 1 280px;
    min-width: 0;
  }

  .close {
    position: absolute;
    top: 14px;
    right: 10px;
  }

  @media (width < 760px) {
    .step {
      display: none;
    }
  }

  .stage {
    display: flex;
    flex: 1;
    flex-direction: column;
    overflow: auto;
    padding: 16px;
    background: var(--sunken);
    outline-offset: -2px;
  }
</style>
