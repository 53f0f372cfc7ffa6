<!-- @component A small switch between a few views of one thing. -->
<script lang="ts" generics="Id extends string">
  interface Props {
    label: string;
    /** The label of each choice, by its id. */
    choices: Record<Id, string>;
    chosen: Id;
    onchoose: (id: Id) => void;
  }

  let { label, choices, chosen, onchoose }: Props = $props();
</script>

<div role="group" aria-label={label}>
  {#each Object.keys(choices) as Id[] as id (id)}
    <button aria-pressed={id === chosen} onclick={() => onchoose(id)}>{choices[id]}</button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    width: fit-content;
    padding: 2px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--sunken);
  }

  button {
    height: 28px;
    padding: 0 10px;
    border: 0;
    border-radius: var(--radius-small);
    background: none;
    color: var(--muted);
    font-size: 13px;
    font-weight: 500;
    cursor: pointer;

    &[aria-pressed="true"] {
      background: var(--surface);
      color: var(--text);
      box-shadow: 0 0 0 1px var(--line-strong);
    }
  }
</style>
