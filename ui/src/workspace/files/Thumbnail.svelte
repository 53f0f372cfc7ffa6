<script lang="ts">
  import { untrack } from "svelte";
  import Ago from "../../components/Ago.svelte";
  import Icon from "../../components/Icon.svelte";
  import { bytes } from "../../lib/format.ts";
  import { type Entry, kindOf } from "./entry.ts";

  let { file, onclick }: { file: Entry; onclick: () => void } = $props();

  // Each listing signs a new link. Following it would fetch every picture again at every poll.
  let src = $state(untrack(() => file.url));
</script>

<button class="panel" {onclick}>
  <span class="picture muted">
    {#if kindOf(file) === "image"}
      <img {src} alt="" loading="lazy" onerror={() => (src = file.url)} />
    {:else}
      <Icon name={kindOf(file) === "video" ? "film" : "file"} size={30} />
    {/if}
  </span>
  <span class="caption">
    <span class="clip name">{file.name}</span>
    <span class="cluster spread muted small"><span>{bytes(file.size)}</span> <Ago at={file.created} /></span>
  </span>
</button>

<style>
  button {
    display: block;
    width: 100%;
    padding: 0;
    text-align: left;
    cursor: pointer;

    &:hover {
      border-color: var(--line-strong);
    }
  }

  .picture {
    position: relative;
    display: grid;
    place-items: center;
    aspect-ratio: 16 / 10;
    border-bottom: 1px solid var(--line);
    background: var(--sunken);
  }

  img {
    position: absolute;
    width: 100%;
    height: 100%;
    object-fit: cover;
    object-position: top left;
  }

  .caption {
    display: block;
    padding: 9px 12px;
  }

  .name {
    font-size: 13px;
    font-weight: 500;
  }
</style>
