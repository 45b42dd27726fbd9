<!-- Figures on one scale, a row each. It is a table, so it reads aloud as one. -->
<script lang="ts">
  import type { PlotRow } from '../../charts/marks';
  import { intervalOf, type Scale } from '../../charts/scales';
  import Track from '../../charts/Track.svelte';

  interface Props {
    name: string;
    rows: PlotRow[];
    scale: Scale;
    bars?: boolean;
  }

  const { name, rows, scale, bars = false }: Props = $props();
  const hasIntervals = $derived(rows.some(({ figure }) => figure.interval));
</script>

<table class="figures" aria-label={name}>
  <thead>
    <tr>
      <td class="name"></td>
      <td class="plot" aria-hidden="true">
        {#if !bars}
          <div>
            {#each [scale.low, (scale.low + scale.high) / 2, scale.high] as tick (tick)}
              <span>{scale.write(tick)}</span>
            {/each}
          </div>
        {/if}
      </td>
      <th class="value" scope="col"><span class="spoken">Value</span></th>
      {#if hasIntervals}<th class="interval" scope="col">95% interval</th>{/if}
    </tr>
  </thead>
  <tbody>
    {#each rows as { name, basis, figure, color, hollow, open }, index (index)}
      <tr>
        <th class="clipped" scope="row" title={open?.title ?? [name, basis].join(' ')}>
          {#if open}
            <button onclick={open.run}><bdi>{name}</bdi></button>
          {:else}
            <bdi>{name}</bdi>
          {/if}
          {#if basis}<small>{basis}</small>{/if}
        </th>
        {#if figure.value === null}
          <td class="why" colspan={hasIntervals ? 3 : 2}>{figure.undefined}</td>
        {:else}
          <td class="plot" aria-hidden="true">
            <Track {figure} {scale} {color} {hollow} bar={bars} />
          </td>
          <td class="value">{scale.write(figure.value)}</td>
          {#if hasIntervals}<td class="interval">{intervalOf(figure, scale.write) || '–'}</td>{/if}
        {/if}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  th,
  td {
    height: 1.75rem;
    padding: 0;
  }

  thead > tr > * {
    height: 1.125rem;
  }

  thead,
  small,
  .interval,
  .why {
    color: var(--ink-quiet);
    font-size: var(--text-xs);
  }

  small {
    margin-left: var(--space-1);
  }

  button {
    outline-offset: -2px;
  }

  .name {
    width: 36%;
  }

  .plot,
  .why {
    padding: 0 var(--space-3);
  }

  .plot div {
    display: flex;
    justify-content: space-between;
  }

  .plot span {
    display: flex;
    justify-content: center;
    width: 0;
    white-space: nowrap;
  }

  .value {
    width: 2.875rem;
    font-weight: 600;
    text-align: end;
  }

  .interval {
    width: 6.25rem;
    text-align: end;
    white-space: nowrap;
  }
</style>
