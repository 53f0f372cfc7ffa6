<script lang="ts">
  import { onDestroy, onMount, untrack } from "svelte";
  import { messageOf, request } from "../../api/client.ts";
  import Empty from "../../components/Empty.svelte";
  import Icon from "../../components/Icon.svelte";
  import Notice from "../../components/Notice.svelte";
  import Pill from "../../components/Pill.svelte";
  import { confirmFirst } from "../../lib/confirm.svelte.ts";
  import { apiPath, drafts, editorHref, listHref, type Problem, STARTER } from "./flow.ts";
  import Source from "./Source.svelte";

  interface Props {
    workspace: string;
    /** The flow's name, unless it is a new one. */
    saved?: string;
    global: boolean;
    hasGlobalNamesake: boolean;
    onchange: () => Promise<void>;
  }

  const CHECK_AFTER_MS = 250;

  let { workspace, saved, global, hasGlobalNamesake, onchange }: Props = $props();

  const route = untrack(() => editorHref(workspace, saved ?? "", global));

  let typedName = $state("");
  let stored = $state<string>();
  let yaml = $state<string>();
  let problems = $state.raw<Problem[]>([]);
  let failure = $state("");
  let saving = $state(false);
  /** A request that ends after the operator has gone elsewhere must not bring them back. */
  let left = false;

  const name = $derived(saved ?? typedName.trim());
  const address = $derived(apiPath(workspace, name, global));
  // A textarea turns CRLF into LF.
  const original = $derived(stored?.replace(/\r\n?/g, "\n"));
  const edited = $derived(yaml !== original);
  const unsaved = $derived(edited && yaml !== STARTER);

  async function load(): Promise<void> {
    failure = "";
    try {
      stored = saved ? (await request<{ yaml: string }>("GET", address)).yaml : undefined;
      yaml = drafts.get(route) ?? original ?? STARTER;
    } catch (error) {
      failure = messageOf(error);
    }
  }

  async function check(signal?: AbortSignal): Promise<void> {
    ({ problems } = await request<{ problems: Problem[] }>("POST", "/flow-checks", {
      body: { yaml },
      signal,
    }));
  }

  onMount(load);
  onDestroy(() => (left = true));

  $effect(() => {
    if (yaml === undefined) return;
    if (unsaved) drafts.set(route, yaml);
    else drafts.delete(route);
  });

  $effect(() => {
    if (yaml === undefined) return;
    const asking = new AbortController();
    // Save checks again, and reports a check that could not be made.
    const timer = setTimeout(() => void check(asking.signal).catch(() => undefined), CHECK_AFTER_MS);
    return () => {
      clearTimeout(timer);
      asking.abort();
    };
  });

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    [saving, failure] = [true, ""];
    try {
      await check();
      if (problems.length) return;
      const sent = yaml;
      await request("PUT", address, { body: { yaml: sent, replace: !!saved } });
      stored = sent;
      await (saved ? onchange() : leaveFor(editorHref(workspace, name, global)));
    } catch (error) {
      failure = messageOf(error);
    } finally {
      saving = false;
    }
  }

  async function leaveFor(hash: string): Promise<void> {
    await onchange();
    drafts.delete(route);
    if (!left) location.hash = hash;
  }

  function move(): void {
    const replace = hasGlobalNamesake;
    confirmFirst({
      title: `Move ${name} to global?`,
      detail:
        "Every workspace can then read and run it, and its scripts may run on a page that holds a secret." +
        (replace ? " It replaces the global flow of that name." : ""),
      verb: "Move",
      action: async () => {
        await request("POST", `${address}/global`, { body: { yaml: stored, replace } });
        await leaveFor(editorHref(workspace, name, true));
      },
    });
  }

  function remove(): void {
    confirmFirst({
      title: `Delete ${name}?`,
      detail: global ? "No workspace will be able to run it." : "This workspace will not be able to run it.",
      verb: "Delete",
      action: async () => {
        await request("DELETE", address);
        await leaveFor(listHref(workspace));
      },
    });
  }

  function back(): void {
    const action = () => leaveFor(listHref(workspace));
    if (!unsaved) return void action();
    confirmFirst({ title: "Discard your changes?", detail: "They are not saved.", verb: "Discard", action });
  }
</script>

<svelte:window onbeforeunload={(event) => unsaved && event.preventDefault()} />

<form onsubmit={save}>
  <div class="cluster">
    <button type="button" class="button square" aria-label="All flows" onclick={back}>
      <Icon name="left" />
    </button>
    {#if saved}
      <h2 class="clip"><code>{saved}</code></h2>
    {:else}
      <input
        class="field"
        aria-label="Name"
        placeholder="Name"
        required
        maxlength="64"
        bind:value={typedName}
      />
    {/if}
    {#if global}<Pill label="global" tone="accent" />{/if}
    <span class="actions cluster">
      {#if stored !== undefined}
        {#if !global}
          <button type="button" class="button" disabled={edited} onclick={move}>Move to global</button>
        {/if}
        <button type="button" class="button" onclick={remove}><Icon name="trash" /> Delete flow</button>
      {/if}
      <button class="button primary" disabled={saving || !edited}>{edited ? "Save" : "Saved"}</button>
    </span>
  </div>

  {#if yaml !== undefined}
    {#if failure}<Notice tone="bad">{failure}</Notice>{/if}
    <Source bind:yaml {problems} />
  {:else if failure}
    <Empty icon="alert" tone="bad" title="Could not load the flow" detail={failure}>
      <button type="button" class="button" onclick={load}>Try again</button>
    </Empty>
  {:else}
    <p class="muted" role="status">Loading the flow…</p>
  {/if}
</form>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }

  .field {
    width: 240px;
  }

  .actions {
    margin-left: auto;
  }
</style>
