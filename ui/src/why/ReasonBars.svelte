<!-- Each reason's weight: to the right for the suggestion, to the left for the runner-up. -->
<script lang="ts">
  import type { Reasons, Scheme } from '../api/types';
  import Track from '../charts/Track.svelte';
  import { labelName, labelOf } from '../review/scheme';
  import { isByRule, pullsOf, verdictOf } from './reasons';

  interface Props {
    scheme: Scheme;
    reasons: Reasons;
    label: string;
    rival: string;
    /** The suggestion is a second look's. */
    isLook: boolean;
  }

  const { scheme, reasons, label: labelId, rival: rivalId, isLook }: Props = $props();
  const [label, rival] = $derived([labelName(scheme, labelId), labelName(scheme, rivalId)]);
  const scale = { low: -1, high: 1, write: String };
</script>

<div class="ends quiet" aria-hidden="true">
  <span class="clipped">← {rival}</span>
  <span class="clipped">{label} →</span>
</div>
<dl>
  {#each pullsOf(reasons) as pull (pull.name)}
    <div data-reason>
      <dt>{pull.name}</dt>
      <dd class="quiet clipped">{verdictOf(pull, label, rival)}</dd>
      <dd class="bar">
        <Track
          figure={{ value: pull.share, interval: null, undefined: null }}
          {scale}
          color={labelOf(scheme, pull.share < 0 ? rivalId : labelId)?.color}
          bar
        />
      </dd>
    </div>
  {/each}
</dl>
{#if isByRule(reasons)}
  <p class="quiet">
    On its own it looks more like {rival}.
    {isLook
      ? `It looks like ${label} among all the other labels that you gave this review.`
      : 'The rest of the review, and the scheme’s rules for it, decided.'}
  </p>
{/if}

<style>
  dl {
    display: grid;
    gap: var(--space-2);
  }

  div {
    display: grid;
    grid-template-columns: auto auto;
    gap: 0.125rem var(--space-2);
    justify-content: space-between;
  }

  dl div {
    grid-template-columns: auto minmax(0, 1fr);
  }

  .ends,
  dd {
    font-size: var(--text-xs);
    text-align: end;
  }

  .bar {
    grid-column: 1 / -1;
    border-radius: 2px;
    background: var(--raised);
  }
</style>
