<script lang="ts">
  import type { ModelReport, Scheme } from '../api/types';
  import type { Tile } from '../charts/marks';
  import { decimal, percent, SHARES } from '../charts/scales';
  import Tiles from '../charts/Tiles.svelte';
  import Track from '../charts/Track.svelte';
  import Section from '../parts/Section.svelte';
  import { counted, number } from '../parts/wording';
  import { labelName, labelOf } from '../review/scheme';
  import LearningCurve from './LearningCurve.svelte';

  interface Props {
    report: ModelReport;
    scheme: Scheme;
    /** How many reviews the model in use has learned. */
    learned: number | null;
  }

  const { report, scheme, learned }: Props = $props();
  const heldOut = $derived(counted(report.held_out_reviews, 'held-out review'));

  // While few are held out, the model in use learns those too, and only copies of it go without.
  const howScored = $derived.by(() => {
    const others = report.curve.at(-1)?.reviews ?? 0;
    return (learned ?? 0) > others
      ? `Scored on ${heldOut}, by copies of the model that learned only from the other ${number(others)}. The model in use has learned from those too.`
      : `Scored on ${heldOut}, which it did not learn from.`;
  });

  const tiles = $derived.by((): Tile[] => {
    const { shown, agreed, in_bulk } = report.acceptance;
    const last = report.curve.at(-1);
    const unscored = 'No finished review is held out yet.';
    return [
      {
        name: 'Suggestions accepted',
        value: shown > 0 ? percent(agreed / shown) : null,
        about:
          shown > 0
            ? `${number(agreed)} of ${counted(shown, 'label')}; ${number(in_bulk)} taken in bulk.`
            : 'No finished round had a suggestion.',
      },
      {
        name: 'Labels right',
        value: last ? percent(last.accuracy) : null,
        about: last ? `On ${heldOut}.` : unscored,
      },
      {
        name: 'Macro-F1',
        value: last ? decimal(last.macro_f1) : null,
        about: last ? 'Each label counts alike, however rare.' : unscored,
      },
    ];
  });

  const written = (score: number | null) => (score === null ? '–' : decimal(score));
</script>

<Tiles {tiles} />
{#if report.curve.length === 0}
  <Section title="No scores yet">
    <p class="quiet">
      A share of the finished reviews is held out, to score a model that has not learned them. The
      learning curve and the scores by label appear once you have finished some of those.
    </p>
  </Section>
{:else}
  <Section title="Learning curve" about={howScored}>
    <LearningCurve curve={report.curve} />
  </Section>
  <Section title="By label">
    <table class="figures" aria-label="Scores by label">
      <thead class="quiet tiny">
        <tr>
          <th class="name" scope="col">Label</th>
          <th scope="col">Clauses</th>
          <th scope="col" title="The share of this label’s suggestions that are right">
            Precision
          </th>
          <th scope="col" title="The share of this label’s clauses that are found">Recall</th>
          <th scope="col">F1</th>
          <td class="plot"></td>
        </tr>
      </thead>
      <tbody>
        {#each report.by_label as { label, clauses, precision, recall, f1 } (label)}
          <tr>
            <th class="name clipped" scope="row"><bdi>{labelName(scheme, label)}</bdi></th>
            <td>{number(clauses)}</td>
            <td>{written(precision)}</td>
            <td>{written(recall)}</td>
            <td><b>{written(f1)}</b></td>
            <td class="plot">
              <Track
                figure={{ value: f1, interval: null, undefined: null }}
                scale={SHARES}
                color={labelOf(scheme, label)?.color}
                bar
              />
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  </Section>
{/if}

<style>
  th,
  td {
    height: 1.625rem;
    text-align: end;
  }

  .name {
    width: 24%;
    text-align: start;
  }

  .plot {
    width: 30%;
    padding-left: var(--space-4);
  }
</style>
