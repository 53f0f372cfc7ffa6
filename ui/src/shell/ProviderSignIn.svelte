<!-- @component Offers the OpenID Connect provider, if there is one, and takes its answer. -->
<script lang="ts">
  import { messageOf } from "../api/client.ts";
  import { credential } from "../api/credential.svelte.ts";
  import { backFromProvider, findProvider, goToProvider } from "../api/provider.ts";

  let { onfailure }: { onfailure: (message: string) => void } = $props();

  let authorize = $state<string | null>(null);

  const fail = (error: unknown): void => onfailure(messageOf(error));

  backFromProvider().then((token) => token && credential.signIn(token), fail);
  // Without it the token still signs in, and that form reports a server that is down.
  findProvider().then(
    (url) => (authorize = url),
    () => {},
  );
</script>

{#if authorize}
  {const url = $derived(authorize)}
  <button class="button" type="button" onclick={() => goToProvider(url).catch(fail)}>
    Sign in with {new URL(url).host}
  </button>
{/if}
