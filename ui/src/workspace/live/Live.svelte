<script lang="ts">
  import Empty from "../../components/Empty.svelte";
  import type { TabProps } from "../tabs.ts";
  import { noLiveView } from "./reasons.ts";
  import Watch from "./Watch.svelte";

  let { row, refresh }: TabProps = $props();
</script>

{#if row.no_live_view}
  <Empty icon="blind" title="No live view" detail={noLiveView[row.no_live_view].detail} />
{:else}
  <Watch {row} {refresh} />
{/if}
