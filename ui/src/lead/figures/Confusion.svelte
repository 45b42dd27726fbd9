<!-- Which labels are taken for which, by everyone or by one pair. -->
<script lang="ts">
  import type { Agreement, PairAgreement, Scheme } from '../../api/types';
  import type { HeatCell } from '../../charts/marks';
  import { percent } from '../../charts/scales';
  import Section from '../../parts/Section.svelte';
  import { number } from '../../parts/wording';
  import { labelName } from '../../review/scheme';
  import Heatmap from './Heatmap.svelte';
  import type { AgreementView } from './view.svelte';

  interface Props {
    agreement: Agreement;
    pair: PairAgreement | undefined;
    scheme: Scheme;
    view: AgreementView;
  }

  const { agreement, pair, scheme, view }: Props = $props();
  const labels = $derived(
    agreement.labels
      .map(({ label, ratings }, index) => ({ id: label, index, ratings }))
      .filter(({ ratings }) => ratings > 0),
  );
  const names = $derived(labels.map(({ id }) => labelName(scheme, id)));
  const [first, second] = $derived(pair?.annotators ?? ['One annotator', 'a colleague']);

  function cell(row: number, column: number): HeatCell | null {
    const [given, other] = [labels[row], labels[column]];
    if (!given || !other) return null;
    const counts = (pair ?? agreement).confusion[given.index] ?? [];
    const count = counts[other.index] ?? 0;
    const name = `${names[row] ?? ''} against ${names[column] ?? ''}: ${number(count)}`;
    if (count === 0) return { text: '·', name, heat: 0 };
    const share = count / counts.reduce((sum, count) => sum + count);
    return {
      text: share < 0.005 ? '<1%' : percent(share),
      detail: number(count),
      name: `${name} ${pair ? 'clauses' : 'pairs of ratings'}, ${percent(share)} of the row`,
      // Confusions are small shares, and would all look alike on the diagonal's scale.
      heat: row === column ? share : Math.min(1, share * 4),
      warm: row !== column,
      chosen: view.cell?.row === given.id && view.cell.column === other.id,
      open: () => (view.cell = { row: given.id, column: other.id }),
    };
  }
</script>

<Section
  title={pair ? `What ${first} and ${second} confuse` : 'What is confused with what'}
  about="{first} gave the row’s label, and {second} the column’s. A cell opens its clauses."
>
  <Heatmap name="Confusion matrix" rows={names} columns={names} {cell} />
</Section>
