<!-- What an import would leave out or change: a line for each kind, which opens to its places. -->
<script lang="ts">
  import type { Finding, Preview } from '../api/types';
  import { number, sentence } from '../parts/wording';

  const { preview }: { preview: Preview } = $props();
  const PLACES_SHOWN = 20;
</script>

{#snippet line(prefix: string, { reason, count, places }: Finding)}
  <details>
    <summary>{sentence(prefix + reason).slice(0, -1)} ({number(count)})</summary>
    <ul class="quiet">
      {#each places.slice(0, PLACES_SHOWN) as place, index (index)}<li dir="auto">
          {place}
        </li>{/each}
      {#if count > PLACES_SHOWN}<li>and {number(count - PLACES_SHOWN)} more</li>{/if}
    </ul>
  </details>
{/snippet}

{#if preview.skipped.length + preview.problems.length > 0}
  <section class="callout" data-findings>
    <h2>Left out or changed{preview.complete ? '' : ', in the part that was read'}</h2>
    {#each preview.skipped as finding (finding.reason)}{@render line('Skipped: ', finding)}{/each}
    {#each preview.problems as finding (finding.reason)}{@render line('', finding)}{/each}
  </section>
{/if}

<style>
  section {
    flex: none;
  }

  ul {
    margin: var(--space-1) 0 var(--space-2) var(--space-4);
    font-size: var(--text-s);
    overflow-wrap: anywhere;
  }
</style>
