<script lang="ts">
  import Workspace from "../../workspace/Workspace.svelte";
  import type { PageProps } from "../pages.ts";
  import List from "./List.svelte";

  let { rest }: PageProps = $props();

  const name = $derived(rest[0]);
</script>

{#if name}
  {#key name}
    <Workspace {name} rest={rest.slice(1)} />
  {/key}
{:else}
  <List />
{/if}
