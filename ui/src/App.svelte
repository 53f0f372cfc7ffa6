<script lang="ts">
  import { credential, takeTokenFromLink } from "./api/credential.svelte.ts";
  import Confirm from "./components/Confirm.svelte";
  import { asked } from "./lib/confirm.svelte.ts";
  import { segmentsOf } from "./lib/route.ts";
  import { pages } from "./pages/pages.ts";
  import NotFound from "./shell/NotFound.svelte";
  import Sidebar from "./shell/Sidebar.svelte";
  import SignIn from "./shell/SignIn.svelte";

  function readRoute(): string[] {
    takeTokenFromLink();
    return segmentsOf(location.hash);
  }

  let route = $state(readRoute());
  const page = $derived(route.length ? pages.find(({ id }) => id === route[0]) : pages[0]);

  function onhashchange(): void {
    route = readRoute();
    asked.question = undefined;
  }
</script>

<svelte:window {onhashchange} />

{#if credential.token}
  <div class="shell">
    <Sidebar current={page?.id} />
    <main class="stack">
      {#if page}
        <page.view rest={route.slice(1)} />
      {:else}
        <h1 class="unseen">Not found</h1>
        <NotFound title="No such page" detail="Nothing lives at this address." />
      {/if}
    </main>
  </div>
  {#if asked.question}
    <Confirm question={asked.question} />
  {/if}
{:else}
  <SignIn />
{/if}

<style>
  .shell {
    display: grid;
    grid-template-columns: 216px minmax(0, 1fr);
  }

  main {
    width: 100%;
    max-width: 1360px;
    margin: 0 auto;
    padding: 28px 32px 48px;
  }

  @media (width < 760px) {
    .shell {
      grid-template-columns: minmax(0, 1fr);
    }

    main {
      padding: 20px 14px 32px;
    }
  }
</style>
