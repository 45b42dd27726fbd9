<!-- A table of buttons, shaded by value. It is one stop for Tab, and the arrows move within it. -->
<script lang="ts">
  import type { HeatCell } from '../../charts/marks';

  interface Props {
    name: string;
    rows: string[];
    columns: string[];
    cell: (row: number, column: number) => HeatCell | null;
  }

  const { name, rows, columns, cell }: Props = $props();
  const cells = $derived(rows.map((_, row) => columns.map((_, column) => cell(row, column))));
  const stop = $derived.by(() => {
    const buttons = cells.flat().filter((cell) => cell?.open);
    return buttons.find((cell) => cell?.chosen) ?? buttons[0];
  });

  const STEPS: Record<string, [number, number]> = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
  };
  let body: HTMLTableSectionElement;

  function move(event: KeyboardEvent, row: number, column: number) {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    event.stopPropagation();
    do [row, column] = [row + step[0], column + step[1]];
    while (cells[row]?.[column] !== undefined && !cells[row]?.[column]?.open);
    body.rows[row]?.cells[column + 1]?.querySelector('button')?.focus();
  }
</script>

{#snippet face({ text, detail }: HeatCell)}
  {text}
  {#if detail}<small>{detail}</small>{/if}
{/snippet}

<div>
  <table aria-label={name} style:--columns={columns.length}>
    <thead>
      <tr>
        <td></td>
        {#each columns as heading, column (column)}
          <th class="clipped" scope="col" title={heading}><bdi>{heading}</bdi></th>
        {/each}
      </tr>
    </thead>
    <tbody bind:this={body}>
      {#each rows as heading, row (row)}
        <tr>
          <th class="clipped" scope="row" title={heading}><bdi>{heading}</bdi></th>
          {#each cells[row] as cell, column (column)}
            <td class={{ warm: cell?.warm }} style:--heat={cell?.heat} title={cell?.name}>
              {#if cell?.open}
                <button
                  aria-pressed={cell.chosen ?? false}
                  tabindex={cell === stop ? 0 : -1}
                  onclick={cell.open}
                  onkeydown={(event) => move(event, row, column)}
                >
                  {@render face(cell)}
                  <span class="spoken">{cell.name}</span>
                </button>
              {:else if cell}
                <span class="blank" aria-hidden="true">{@render face(cell)}</span>
                <span class="spoken">{cell.name}</span>
              {/if}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  div {
    position: relative;
    overflow-x: auto;
  }

  table {
    width: clamp(7.5rem + var(--columns) * 3rem, 100%, 7.5rem + var(--columns) * 6.5rem);
    border-spacing: 2px;
    font-size: var(--text-s);
    font-variant-numeric: tabular-nums;
    table-layout: fixed;
  }

  th,
  td {
    --hue: var(--accent);

    padding: 0;
    font-weight: 400;
    text-align: start;
  }

  thead td {
    width: 7.5rem;
  }

  thead th {
    font-size: 0.6875rem;
    text-align: center;
  }

  .warm {
    --hue: var(--attack);
  }

  button,
  .blank {
    display: grid;
    place-content: center;
    width: 100%;
    height: 2.375rem;
    border-radius: var(--space-1);
    line-height: 1.15;
    text-align: center;
  }

  /* The deepest shade still leaves the ink legible, in both themes. */
  button {
    position: relative;
    background: color-mix(in srgb, var(--hue) calc(4% + var(--heat) * 44%), var(--page));
    font-weight: 600;
    outline-offset: -3px;
  }

  button:hover {
    box-shadow: inset 0 0 0 1px var(--ink);
  }

  button[aria-pressed='true'] {
    box-shadow: inset 0 0 0 2px var(--ink);
  }

  .blank {
    background: var(--chrome);
    color: var(--ink-quiet);
  }

  small {
    font-size: 0.6875rem;
    font-weight: 400;
  }
</style>
