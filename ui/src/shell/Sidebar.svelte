<script lang="ts">
  import { credential } from "../api/credential.svelte.ts";
  import Icon from "../components/Icon.svelte";
  import { href } from "../lib/route.ts";
  import { pages } from "../pages/pages.ts";
  import Brand from "./Brand.svelte";
  import { nextTheme, theme } from "./theme.svelte.ts";

  let { current }: { current?: string } = $props();
</script>

<header>
  <div class="brand"><Brand /></div>
  <nav aria-label="Main">
    {#each pages as { id, label, icon } (id)}
      <a class="item" href={href(id)} aria-current={id === current ? "page" : undefined}>
        <Icon name={icon} />
        {label}
      </a>
    {/each}
  </nav>
  <div class="account">
    <button class="item" aria-label="Theme: {theme.name}" onclick={nextTheme}>
      <Icon name="contrast" /> <span>Theme: {theme.name}</span>
    </button>
    <button class="item" aria-label="Sign out" onclick={() => credential.signOut()}>
      <Icon name="leave" /> <span>Sign out</span>
    </button>
  </div>
</header>

<style>
  header {
    position: sticky;
    top: 0;
    display: grid;
    grid-template-rows: auto 1fr auto;
    height: 100dvh;
    padding: 12px;
    border-right: 1px solid var(--line);
    background: var(--surface);
  }

  .brand {
    display: flex;
    padding: 18px 8px 22px;
  }

  nav,
  .account {
    display: flex;
    flex-direction: column;
    gap: 2px;
  }

  .item {
    display: flex;
    align-items: center;
    gap: 10px;
    height: 34px;
    padding: 0 10px;
    border: 0;
    border-radius: var(--radius-small);
    background: none;
    color: var(--muted);
    font-size: 13.5px;
    font-weight: 500;
    white-space: nowrap;
    outline-offset: -2px;
    cursor: pointer;

    &:hover {
      color: var(--text);
    }

    &[aria-current] {
      background: var(--sunken);
      color: var(--text);
    }
  }

  @media (width < 760px) {
    header {
      position: static;
      grid-template: "brand account" "nav nav" / 1fr auto;
      height: auto;
      padding: 6px 8px 8px;
      border-right: 0;
      border-bottom: 1px solid var(--line);
    }

    .brand {
      padding: 8px;
    }

    nav {
      grid-area: nav;
      flex-direction: row;
      flex-wrap: wrap;

      :global(svg) {
        display: none;
      }
    }

    .account {
      grid-area: account;
      flex-direction: row;

      span {
        display: none;
      }
    }
  }
</style>
