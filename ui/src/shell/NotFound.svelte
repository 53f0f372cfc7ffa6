<script lang="ts">
  import Empty from "../components/Empty.svelte";
  import { href } from "../lib/route.ts";

  let { title, detail }: { title: string; detail: string } = $props();
</script>

<Empty icon="search" {title} {detail}>
  <a class="button" href={href("workspaces")}>All workspaces</a>
</Empty>
