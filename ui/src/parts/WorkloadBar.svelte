<script lang="ts">
  import type { Workload } from '../api/types';
  import { number } from './wording';

  const { progress }: { progress: Workload } = $props();
  const { assigned, finished, skipped } = $derived(progress);
  const width = (count: number) => `${(100 * count) / Math.max(1, assigned)}%`;
</script>

<div>
  <span class="track" aria-hidden="true">
    <span class="finished" style:width={width(finished)}></span>
    <span class="skipped" style:width={width(skipped)}></span>
  </span>
  <span class="counts quiet">
    {#if assigned === 0}
      Nothing assigned
    {:else}
      <b>{number(finished)}</b> of {number(assigned)}{skipped ? `, ${number(skipped)} skipped` : ''}
    {/if}
  </span>
</div>

<style>
  div {
    display: flex;
    gap: var(--space-3);
    align-items: center;
    min-width: 0;
  }

  .track {
    display: flex;
    flex: 1;
    height: var(--space-2);
    overflow: hidden;
    border-radius: var(--radius);
    background: var(--line);
  }

  .finished {
    background: var(--support);
  }

  .skipped {
    background: var(--line-strong);
  }

  .counts {
    width: 8.5rem;
    font-size: var(--text-s);
    font-variant-numeric: tabular-nums;
  }

  b {
    color: var(--ink);
  }
</style>
