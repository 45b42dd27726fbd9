<!-- A suggested label, and where it is unsure, its runner-up with the key that gives it. -->
<script lang="ts">
  import type { Scheme, Shown, Sureness } from '../api/types';
  import Key from '../parts/Key.svelte';
  import { confidence } from '../parts/wording';
  import LabelChip from '../review/LabelChip.svelte';
  import { labelName, labelOf } from '../review/scheme';

  interface Props {
    scheme: Scheme;
    suggestion: Shown;
    sureness: Sureness;
    runnerUp: Shown | null;
    take: (event: MouseEvent) => void;
    takeRunnerUp: (event: MouseEvent) => void;
  }

  const { scheme, suggestion, sureness, runnerUp, take, takeRunnerUp }: Props = $props();
  const TITLES = {
    unsure: 'Take this suggestion, though the model is unsure',
    likely: 'Take this suggestion',
    confident: 'Take this confident suggestion',
  };
</script>

<button tabindex="-1" title={TITLES[sureness]} onclick={take}>
  <LabelChip {scheme} id={suggestion.value} confidence={suggestion.confidence} {sureness} />
</button>
{#if runnerUp}
  {const key = $derived(labelOf(scheme, runnerUp.value)?.key)}
  <button
    class="runner-up"
    tabindex="-1"
    title="Take the runner-up: {labelName(scheme, runnerUp.value)}, {confidence(
      runnerUp.confidence,
    )}"
    onclick={takeRunnerUp}
  >
    {#if key}<Key chord={key} />{/if}
    <span class="clipped">{labelName(scheme, runnerUp.value)}</span>
  </button>
{/if}

<style>
  button {
    display: flex;
    min-width: 0;
  }

  .runner-up {
    flex-shrink: 20;
    gap: var(--space-1);
    align-items: center;
    min-width: 1.25rem;
    margin-left: 0.375rem;
    color: var(--ink-quiet);
    font-size: var(--text-xs);
  }

  .runner-up:hover {
    color: var(--accent);
  }
</style>
