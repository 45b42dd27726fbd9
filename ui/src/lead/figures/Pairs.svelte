<!-- Cohen's kappa of each pair of annotators. -->
<script lang="ts">
  import type { Agreement, PairAgreement } from '../../api/types';
  import type { HeatCell } from '../../charts/marks';
  import { decimal, describe } from '../../charts/scales';
  import Section from '../../parts/Section.svelte';
  import { counted } from '../../parts/wording';
  import Heatmap from './Heatmap.svelte';
  import type { AgreementView } from './view.svelte';

  interface Props {
    agreement: Agreement;
    chosen: PairAgreement | undefined;
    view: AgreementView;
  }

  const { agreement, chosen, view }: Props = $props();
  const { annotators, pairs } = $derived(agreement);

  const byNames = $derived(new Map(pairs.map((pair) => [JSON.stringify(pair.annotators), pair])));

  function cell(row: number, column: number): HeatCell | null {
    if (row === column) return null;
    const both = [annotators[row], annotators[column]];
    const pair = byNames.get(JSON.stringify(row < column ? both : both.toReversed()));
    if (!pair) return { text: '·', name: `${both.join(' and ')} share no clause`, heat: 0 };
    const { value } = pair.cohen_kappa;
    const basis = counted(pair.clauses, 'clause');
    return {
      text: value === null ? '–' : decimal(value),
      detail: basis,
      name: `${both.join(' and ')}, on ${basis}: ${describe(pair.cohen_kappa, decimal)}`,
      // Cubed, since working teams differ within the top half of the scale.
      heat: Math.max(0, value ?? 0) ** 3,
      chosen: pair === chosen,
      open: () => view.showPair(pair === chosen ? null : pair.annotators),
    };
  }
</script>

<Section
  title="Who agrees with whom"
  about="Cohen’s kappa. A faint row is someone who labels differently. Choose a pair to see its confusion matrix."
>
  {#if pairs.length > 0}
    <Heatmap name="Pairs of annotators" rows={annotators} columns={annotators} {cell} />
  {:else}
    <p class="quiet">
      This team has too many pairs to show. The People tab has each annotator’s kappa with their
      colleagues.
    </p>
  {/if}
  {#if chosen}
    <p class="cluster">
      <span class="quiet" role="status">
        {chosen.annotators.join(' and ')}: {describe(chosen.cohen_kappa, decimal)}
      </span>
      <button class="button" onclick={() => view.showPair(null)}>Show everyone</button>
    </p>
  {/if}
</Section>

<style>
  p {
    justify-content: space-between;
    font-size: var(--text-s);
  }
</style>
