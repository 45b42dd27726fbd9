<!-- What a change of the scheme would break, before it is saved. -->
<script lang="ts">
  import type { Breakage } from '../../api/types';
  import { counted } from '../../parts/wording';

  interface Props {
    breakage: Breakage;
    save: (returning: boolean) => void;
    back: () => void;
  }

  const { breakage, save, back }: Props = $props();
  const { rounds, reviews, gold, examples } = $derived(breakage);
</script>

<div class="broken stack" role="alert" data-broken>
  <p>
    <b>Not saved yet.</b>
    {#if rounds > 0}
      These rules would break {counted(rounds, 'finished round')} in {counted(reviews, 'review')}.
    {/if}
    {#if gold > 0}The gold of {counted(gold, 'review')} would be in dispute again.{/if}
  </p>
  <ul class="quiet">
    {#each examples as [id, message] (message)}
      <li class="clipped">Review <bdi>{id}</bdi>: {message}</li>
    {/each}
  </ul>
  <div class="cluster">
    <span class="spacer"></span>
    <button class="button" onclick={back}>Go on editing</button>
    <button class="button" id="save-only" onclick={() => save(false)}>Save only</button>
    {#if rounds > 0}
      <button class="button primary" id="save-and-return" onclick={() => save(true)}>
        Save, and return {counted(reviews, 'review')}
      </button>
    {/if}
  </div>
</div>

<style>
  .broken {
    padding: var(--space-2) var(--space-4);
    border-top: 1px solid var(--line);
    background: var(--chrome);
    font-size: var(--text-s);
  }

  b {
    color: var(--warning);
  }
</style>
