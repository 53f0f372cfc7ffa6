<!-- @component A flow's YAML, with each problem marked on its line and listed below. -->
<script lang="ts">
  import type { Problem } from "./flow.ts";

  let { yaml = $bindable(), problems }: { yaml: string; problems: Problem[] } = $props();

  let field: HTMLTextAreaElement;

  const lines = $derived(yaml.split("\n"));
  const marked = $derived(new Set(problems.map(({ line }) => line)));

  function select(line: number): void {
    const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
    field.focus();
    field.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    field.parentElement?.children[line - 1]?.scrollIntoView({ block: "nearest" });
  }
</script>

<!-- The lines are drawn under a transparent textarea that wraps as they do. -->
<div class="panel source">
  {#each lines as text, index (index)}
    <div class={["line", { marked: marked.has(index + 1) }]} aria-hidden="true" data-n={index + 1}>
      {text}
    </div>
  {/each}
  <textarea
    bind:this={field}
    bind:value={yaml}
    aria-label="The flow, in YAML"
    aria-invalid={problems.length > 0}
    aria-describedby="flow-problems"
    spellcheck="false"
    autocapitalize="off"></textarea>
</div>

<ul id="flow-problems" aria-label="Problems" aria-live="polite" data-tone="bad" hidden={!problems.length}>
  {#each problems as { line, step, message }, index (index)}
    <li>
      <button type="button" class="wrap" onclick={() => select(line ?? 1)}>
        <b>Line {line ?? 1}{step ? `, step ${step}` : ""}</b>
        {message}
      </button>
    </li>
  {/each}
</ul>

<style>
  .source {
    position: relative;
    min-height: 240px;
    padding: 12px 0;
    font: 13px/20px var(--mono);
  }

  .line,
  textarea {
    padding: 0 12px 0 52px;
    font: inherit;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .line {
    min-height: 20px;
    color: transparent;

    &::before {
      content: attr(data-n);
      position: absolute;
      left: 0;
      width: 38px;
      color: var(--muted);
      text-align: right;
    }

    &.marked {
      background: var(--bad-wash);
      box-shadow: inset 3px 0 var(--bad);
    }
  }

  textarea {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    padding-block: 12px;
    border: 0;
    border-radius: inherit;
    background: none;
    color: var(--text);
    overflow: hidden;
    resize: none;
  }

  ul {
    position: sticky;
    bottom: 8px;
    max-height: 30vh;
    padding: 6px 0;
    border: 1px solid var(--tone);
    border-radius: var(--radius);
    background: var(--surface);
    overflow-y: auto;
  }

  button {
    width: 100%;
    padding: 4px 14px;
    border: 0;
    background: none;
    font-size: 13px;
    text-align: left;
    cursor: pointer;
  }

  b {
    margin-right: 6px;
    color: var(--tone);
    font-weight: 500;
  }
</style>
