<script lang="ts" generics="Item">
  import type { Snippet } from "svelte";

  interface Column {
    label: string;
    /** Columns without a width share what is left. */
    width?: string;
    /** Aligns the column to the right. */
    end?: boolean;
    /** Left out on a narrow screen. */
    minor?: boolean;
    cell: Snippet<[Item]>;
  }

  interface Props {
    label: string;
    columns: Column[];
    items: Item[];
    key: (item: Item, index: number) => string | number;
  }

  let { label, columns, items, key }: Props = $props();
</script>

<div class="panel">
  <table aria-label={label}>
    <thead>
      <tr>
        {#each columns as { label, width, end, minor } (label)}
          <th scope="col" class={{ end, minor }} style:width>{label}</th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each items as item, index (key(item, index))}
        <tr>
          {#each columns as { label, end, minor, cell } (label)}
            <td class={{ end, minor }}>{@render cell(item)}</td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  .panel {
    container-type: inline-size;
    overflow-x: auto;
  }

  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
    font-size: 13.5px;
  }

  th,
  td {
    padding: 9px 8px;
    text-align: left;

    &:first-child {
      padding-left: 16px;
    }

    &:last-child {
      padding-right: 16px;
    }
  }

  th {
    color: var(--muted);
    font-size: 12px;
    font-weight: 500;
  }

  tbody tr {
    position: relative;
    border-top: 1px solid var(--line);

    &:has(:global(.row-link)):hover {
      background: var(--page);
    }
  }

  /* A link with this class makes its whole row clickable. */
  td :global(.row-link::after) {
    content: "";
    position: absolute;
    inset: 0;
  }

  .end {
    text-align: right;
    font-variant-numeric: tabular-nums;
  }

  @container (width < 760px) {
    .minor {
      display: none;
    }

    table {
      table-layout: auto;
    }

    th {
      width: auto !important;
    }

    th,
    td {
      padding-inline: 6px;
    }

    td:has(:global(.clip)) {
      width: 55%;
      max-width: 0;
    }
  }
</style>
