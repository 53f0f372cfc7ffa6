<script lang="ts">
  import { ApiError, messageOf, request } from "../api/client.ts";
  import { credential } from "../api/credential.svelte.ts";
  import Notice from "../components/Notice.svelte";
  import Brand from "./Brand.svelte";
  import ProviderSignIn from "./ProviderSignIn.svelte";

  const REFUSED = "That is not the admin token. An agent's token does not open this site.";

  let typed = $state("");
  let stay = $state(false);
  let busy = $state(false);
  let failure = $state(credential.refused ? "The server does not accept the token you signed in with." : "");

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const token = typed.trim();
    // `fetch` refuses other characters in a header, which would read as the server being down.
    if (!/^[ -~]+$/.test(token)) {
      failure = REFUSED;
      return;
    }
    busy = true;
    try {
      await request("GET", "/server", { token });
      credential.signIn(token, stay);
    } catch (error) {
      failure = error instanceof ApiError && error.status === 401 ? REFUSED : messageOf(error);
    } finally {
      busy = false;
    }
  }
</script>

<svelte:head><title>Sign in · gridwright</title></svelte:head>

<main>
  <Brand />
  <form class="panel stack" {onsubmit}>
    <div>
      <h1>Sign in</h1>
      <p class="muted">See what your agents' browsers are doing.</p>
    </div>
    <label class="labelled">
      Admin token
      <input
        class="field"
        type="password"
        autocomplete="current-password"
        required
        bind:value={typed}
        {@attach (input) => input.focus()}
      />
    </label>
    <label class="cluster small">
      <input type="checkbox" bind:checked={stay} /> Stay signed in on this computer
    </label>
    {#if failure}<Notice tone="bad">{failure}</Notice>{/if}
    <button class="button primary" disabled={busy}>Sign in</button>
    <ProviderSignIn onfailure={(message) => (failure = message)} />
  </form>
  <p class="muted small">
    The token is <code>ADMIN_TOKEN</code>. On your own computer, <code>gridwright serve</code> prints a link that
    signs you in.
  </p>
</main>

<style>
  main {
    display: grid;
    grid-template-columns: minmax(0, 380px);
    place-content: center;
    justify-items: center;
    gap: 20px;
    min-height: 90dvh;
    padding: 14px;

    > p {
      text-align: center;
    }
  }

  form {
    width: 100%;
    padding: 24px;
  }
</style>
