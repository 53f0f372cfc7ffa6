<script lang="ts">
  import Pill from "./Pill.svelte";
  import { type Source, sources } from "./sources.ts";

  /** `of` names the part that this source set, where one value has two. */
  let { source, of }: { source: Source; of?: string } = $props();
</script>

<Pill label={of ? `${of}: ${source}` : source} {...sources[source]} />
