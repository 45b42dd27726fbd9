<!-- The first run's question: which encoder to download. Labelling goes on without an answer. -->
<script lang="ts">
  import { number } from '../parts/wording';
  import { useActions } from '../services/context';
  import { useModels } from './state.svelte';
  import { needsEncoder } from './status';

  const actions = useActions();
  const models = useModels();
  const choices = $derived(models.choices.value);
</script>

{#if choices && needsEncoder(models.status) && !models.download.running}
  <section class="file-bar" aria-label="Download an encoder">
    <div>
      <p><b>For better suggestions, download an encoder.</b></p>
      <p class="quiet">An encoder reads the reviews on this computer. You can label meanwhile.</p>
    </div>
    {#each choices.encoders as { name, title, summary, download_megabytes } (name)}
      <button
        class="offer"
        data-encoder={name}
        onclick={() => actions.act(() => models.fetchEncoder(name))}
      >
        <b>{title} · {number(download_megabytes)} MB</b>
        <small class="quiet">{summary}</small>
      </button>
    {/each}
  </section>
{/if}

<style>
  section {
    background: var(--accent-wash);
  }

  .offer {
    display: grid;
    flex: 0 1 19rem;
    align-content: start;
    align-self: stretch;
    padding: var(--space-1) var(--space-3);
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--raised);
  }

  .offer:hover {
    border-color: var(--accent);
  }

  .offer b {
    color: var(--accent);
  }
</style>
