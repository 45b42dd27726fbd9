<!-- Whether another round, stage or version of the guidelines raised agreement. -->
<script lang="ts">
  import type { Scope, Trend, TrendPoint } from '../../api/types';
  import { counted } from '../../shell/wording';
  import Section from '../../parts/Section.svelte';
  import DotPlot from './DotPlot.svelte';
  import type { PlotRow } from '../../charts/marks';
  import { decimal, describe, kappaScale, signed } from '../../charts/scales';
  import { effectInWords } from './verdicts';

  interface Props {
    trend: Trend;
    /** As the lead made them, so that a pilot stands before what it led to. */
    stageOrder: (string | null)[];
    narrow: (scope: Scope) => void;
  }

  const { trend, stageOrder, narrow }: Props = $props();

  function rowOf(name: string, point: TrendPoint, scope?: Scope): PlotRow {
    const open = scope && { title: `Show only ${name}`, run: () => narrow(scope) };
    return { name, basis: counted(point.reviews, 'review'), figure: point.fleiss_kappa, open };
  }

  const rounds = $derived(
    trend.rounds.map(({ round, point }) => rowOf(`Round ${round}`, point, { round, stage: null })),
  );
  const steps = $derived(
    trend.steps.flatMap(({ round, before, after }) => [
      { ...rowOf(`Before round ${round}`, before), hollow: true },
      rowOf(`After round ${round}`, after),
    ]),
  );
  const stages = $derived(
    trend.stages
      .toSorted((a, b) => stageOrder.indexOf(a.stage) - stageOrder.indexOf(b.stage))
      .map(({ stage, point }) =>
        stage === null ? rowOf('No stage', point) : rowOf(stage, point, { round: null, stage }),
      ),
  );
  const versions = $derived(
    trend.guidelines.map(({ version, point }) => rowOf(`Version ${version}`, point)),
  );
  const scale = $derived(
    kappaScale([rounds, steps, stages, versions].flat().map(({ figure }) => figure)),
  );
</script>

<Section
  title="By round"
  about="Fleiss’ kappa over all the work. A later round may hold only the hard reviews."
>
  <DotPlot name="Kappa by round" rows={rounds} {scale} />
</Section>
<Section
  title="Did another round help?"
  about={steps.length > 0
    ? 'Like for like: only the reviews and annotators that have both rounds.'
    : 'No review has had two rounds from two annotators yet.'}
>
  {#if steps.length > 0}<DotPlot name="Kappa before and after" rows={steps} {scale} />{/if}
  {#each trend.steps as { round, kappa_change: change } (round)}
    <p>
      <b>
        Round {round}: {effectInWords(
          change,
          'It helped',
          'It made agreement worse',
        ).toLowerCase()}.
      </b>
      <span class="quiet">
        {change.value === null ? change.undefined : `Kappa ${describe(change, signed(decimal))}.`}
      </span>
    </p>
  {/each}
</Section>
<Section
  title="By stage"
  about={trend.stages.some(({ stage }) => stage !== null)
    ? 'From each annotator’s last finished round in the stage.'
    : 'No work has been finished within a stage, such as a pilot.'}
>
  {#if trend.stages.some(({ stage }) => stage !== null)}
    <DotPlot name="Kappa by stage" rows={stages} {scale} />
  {/if}
</Section>
<Section
  title="By version of the guidelines"
  about={versions.length > 0
    ? 'Versions cover different reviews, so the guidelines may not be the only cause.'
    : 'No work has been finished under written guidelines.'}
>
  {#if versions.length > 0}<DotPlot name="Kappa by guidelines" rows={versions} {scale} />{/if}
</Section>

<style>
  p {
    font-size: var(--text-s);
  }

  b {
    font-weight: 600;
  }
</style>
