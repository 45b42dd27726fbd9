<script lang="ts">
  import type { Scheme, Similar } from '../api/types';
  import { number } from '../parts/wording';
  import LabelChip from '../review/LabelChip.svelte';

  const { scheme, clause }: { scheme: Scheme; clause: Similar } = $props();
</script>

<div data-similar>
  <q dir="auto">{clause.text}</q>
  <p class="cluster quiet">
    <LabelChip {scheme} id={clause.label} />
    Review {number(clause.number)} · {Math.round(clause.likeness * 100)}% alike
  </p>
</div>

<style>
  q {
    font: 0.9375rem / 1.3 var(--font-prose);
    overflow-wrap: anywhere;
  }

  p {
    margin-top: 0.125rem;
    font-size: var(--text-xs);
  }
</style>
