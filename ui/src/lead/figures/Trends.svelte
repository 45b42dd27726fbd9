<!-- Whether another round, stage or version of the guidelines raised agreement. -->
<script lang="ts">
  import type { Scope, Trend, TrendPoint } from '../../api/types';
  import type { PlotRow } from '../../charts/marks';
  import { decimal, describe, kappaScale, signed } from '../../charts/scales';
  import Section from '../../parts/Section.svelte';
  import { counted } from '../../parts/wording';
  import DotPlot from './DotPlot.svelte';
  import { differs, effectInWords } from './interpretation';

  interface Props {
    trend: Trend;
    /** In the order of creation, so that a pilot comes before the later stages. */
    stageOrder: (string | null)[];
    narrow: (scope: Scope) => void;
  }

  const { trend, stageOrder, narrow }: Props = $props();

  function rowOf(name: string, point: TrendPoint, scope?: Scope): PlotRow {
    const open = scope && { title: `Show only ${name}`, run: () => narrow(scope) };
    return { name, basis: counted(point.reviews, 'review'), figure: point.fleiss_kappa, open };
  }

  /** The independent figure, and beneath it the later one where that differs. */
  function rowsOf(
    name: string,
    { independent, point }: Record<'independent' | 'point', TrendPoint>,
    stage: string | null = null,
  ): PlotRow[] {
    const scope = (independent: boolean) =>
      stage === null ? undefined : { round: null, stage, independent };
    const later = { ...rowOf(`${name}, later rounds`, point, scope(false)), hollow: true };
    if (independent.reviews === 0 && point.reviews > 0) return [later];
    return [rowOf(name, independent, scope(true)), ...(differs(independent, point) ? [later] : [])];
  }

  const rounds = $derived(
    trend.rounds.map(({ round, point }) =>
      rowOf(`Round ${round}`, point, { round, stage: null, independent: false }),
    ),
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
      .flatMap((found) => rowsOf(found.stage ?? 'No stage', found, found.stage)),
  );
  const versions = $derived(
    trend.guidelines.flatMap((found) => rowsOf(`Version ${found.version}`, found)),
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
    ? 'Counts only the reviews and annotators that have both rounds.'
    : 'No review has had two rounds from two annotators yet.'}
>
  {#if steps.length > 0}<DotPlot name="Kappa before and after" rows={steps} {scale} />{/if}
  {#each trend.steps as { round, kappa_change: change } (round)}
    <p class="small">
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
    ? 'Independent kappa. A hollow mark is from last rounds, which may follow feedback.'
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
