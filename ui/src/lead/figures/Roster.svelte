<!-- The annotators side by side. A column shares one scale. -->
<script lang="ts">
  import type { AnnotatorStats, Figure, Member } from '../../api/types';
  import {
    describe,
    kappaScale,
    scaleFromZero,
    seconds,
    SHARES,
    type Scale,
  } from '../../charts/scales';
  import Track from '../../charts/Track.svelte';
  import ProgressBar from '../../parts/ProgressBar.svelte';
  import { number } from '../../parts/wording';

  interface Props {
    annotators: AnnotatorStats[];
    members: Member[];
    chosen: string | null;
    choose: (name: string) => void;
  }

  const { annotators, members, chosen, choose }: Props = $props();

  function column(
    name: string,
    of: (stats: AnnotatorStats) => Figure,
    scaleOf: (figures: Figure[]) => Scale = () => SHARES,
    color?: string,
  ) {
    const figures = annotators.map(of);
    const reasons = [...new Set(figures.flatMap((figure) => figure.undefined ?? []))];
    return { name, of, scale: scaleOf(figures), color, reasons };
  }

  const columns = $derived([
    column(
      'Time per clause',
      (stats) => stats.seconds_per_clause,
      (figures) => scaleFromZero(figures, seconds),
    ),
    column('Kappa with colleagues', (stats) => stats.colleague_kappa, kappaScale),
    column('Accuracy on hidden gold', (stats) => stats.check_accuracy),
    column('Suggestions accepted', ({ bias }) => bias.suggestions.acceptance),
    column(
      'Overturned ones accepted',
      ({ bias }) => bias.suggestions.overturned_acceptance,
      () => SHARES,
      'var(--attack)',
    ),
  ]);

  const rows = $derived.by(() => {
    const sharing = members.filter(({ progress }) => progress.assigned > 0);
    const names = [...annotators.map(({ annotator }) => annotator), ...sharing.map((m) => m.name)];
    return [...new Set(names)].map((name) => ({
      name,
      stats: annotators.find(({ annotator }) => annotator === name),
      member: sharing.find((member) => member.name === name),
    }));
  });
</script>

<table class="figures" aria-label="Annotators">
  <thead>
    <tr>
      <th class="name" scope="col">Annotator</th>
      <th scope="col">Finished</th>
      {#each columns as { name } (name)}<th scope="col">{name}</th>{/each}
    </tr>
  </thead>
  <tbody>
    {#each rows as { name, stats, member } (name)}
      <tr class={{ chosen: name === chosen }}>
        <th class="clipped" scope="row" title={name}>
          {#if stats}
            <button
              aria-label="{name}’s record"
              aria-pressed={name === chosen}
              onclick={() => choose(name)}
            >
              <bdi>{name}</bdi>
            </button>
          {:else}
            <bdi>{name}</bdi>
          {/if}
        </th>
        <td>
          {#if member}
            {const { finished, assigned } = $derived(member.progress)}
            {number(finished)} <span class="quiet">of {number(assigned)}</span>
            <ProgressBar name="{name}’s progress" done={finished / assigned} />
          {:else}
            {number(stats?.finished ?? 0)} <span class="quiet">with no share</span>
          {/if}
        </td>
        {#if stats}
          {#each columns as { name, of, scale, color } (name)}
            {const figure = $derived(of(stats))}
            <td title={describe(figure, scale.write)}>
              <div>
                {figure.value === null ? '–' : scale.write(figure.value)}
                <Track {figure} {scale} {color} bar />
              </div>
            </td>
          {/each}
        {:else}
          <td class="quiet" colspan={columns.length}>
            {member?.excluded
              ? 'Excluded, and counted in no figure.'
              : 'No work has come back yet.'}
          </td>
        {/if}
      </tr>
    {/each}
  </tbody>
</table>
<ul class="quiet tiny">
  <li>The line across a bar is its 95% interval. Choose a name to see that annotator’s record.</li>
  {#each columns.filter(({ reasons }) => reasons.length > 0) as { name, reasons } (name)}
    <li>A dash under “{name}”: {reasons.join(' ')}</li>
  {/each}
</ul>

<style>
  th,
  td {
    padding: var(--space-1) var(--space-3);
  }

  thead th {
    color: var(--ink-quiet);
    font-size: var(--text-xs);
    vertical-align: bottom;
  }

  tbody tr {
    height: 2.125rem;
    border-top: 1px solid var(--line);
  }

  .chosen {
    background: var(--accent-wash);
  }

  .name {
    width: 8.5rem;
  }

  button {
    font-weight: 600;
  }

  div {
    display: grid;
    grid-template-columns: 2.625rem 1fr;
    align-items: center;
  }
</style>
