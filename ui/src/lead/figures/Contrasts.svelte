<!-- Each measure with suggestions and blind, their difference, and what its interval shows. -->
<script lang="ts">
  import type { Figure } from '../../api/types';
  import type { Contrast } from '../../charts/marks';
  import { describe, intervalOf, type Scale } from '../../charts/scales';
  import Track from '../../charts/Track.svelte';
  import { effectInWords, isShown } from './interpretation';

  const { contrasts }: { contrasts: Contrast[] } = $props();
</script>

{#snippet side(name: string, figure: Figure, scale: Scale, hollow: boolean)}
  <div class="side" title="{name}: {describe(figure, scale.write)}">
    <span>
      <i class="spoken">{name}</i>
      {figure.value === null ? '–' : scale.write(figure.value)}
    </span>
    <Track {figure} {scale} {hollow} bar />
  </div>
{/snippet}

<div class="frame">
  <table class="figures" aria-label="With suggestions against blind">
    <thead class="quiet tiny">
      <tr>
        <td class="name"></td>
        <th scope="col">
          <i class="swatch"></i> With suggestions <i class="swatch blind"></i> Blind
        </th>
        <th class="plot" scope="col" aria-hidden="true">Lower · 0 · higher</th>
        <th class="difference" scope="col">Difference, and 95% interval</th>
        <th class="verdict" scope="col">With suggestions</th>
      </tr>
    </thead>
    <tbody>
      {#each contrasts as { name, difference, scale, around, words, ...row }, index (index)}
        <tr class={{ apart: row.apart }}>
          <th class="clipped" scope="row"><bdi>{name}</bdi></th>
          <td>
            {@render side('With suggestions', row.assisted, scale, false)}
            {@render side('Blind', row.blind, scale, true)}
          </td>
          {#if difference.value === null}
            <td class="why quiet tiny" colspan="3">{difference.undefined}</td>
          {:else}
            <td class="plot" aria-hidden="true">
              <Track figure={difference} scale={around} hollow={!isShown(difference)} />
            </td>
            <td>
              <b>{around.write(difference.value)}{row.unit}</b>
              <small class="quiet">{intervalOf(difference, around.write)}</small>
            </td>
            <td class={isShown(difference) ? 'shown' : 'quiet'}>
              {effectInWords(difference, ...words)}
            </td>
          {/if}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  .frame {
    position: relative;
    overflow-x: auto;
  }

  table {
    min-width: 50rem;
  }

  th,
  td {
    padding: 0.125rem 0;
  }

  .apart {
    border-top: 1px solid var(--line);
  }

  .name {
    width: 8.5rem;
  }

  .plot,
  .why {
    padding-inline: var(--space-5);
  }

  .plot {
    width: 18%;
    text-align: center;
  }

  .difference {
    width: 11.5rem;
  }

  .verdict {
    width: 7.5rem;
  }

  b,
  .shown {
    font-weight: 600;
  }

  .side {
    display: grid;
    grid-template-columns: 3rem 1fr;
    align-items: center;
    font-size: var(--text-xs);
    line-height: 0.875rem;
  }

  .swatch {
    display: inline-block;
    width: 0.875rem;
    height: 0.625rem;
    border: 1px solid var(--accent);
    background: color-mix(in srgb, var(--accent) 55%, var(--page));
  }

  .blind {
    margin-left: var(--space-2);
    border-color: var(--line-strong);
    background: none;
  }
</style>
