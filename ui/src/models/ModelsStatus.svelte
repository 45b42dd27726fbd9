<script lang="ts">
  import type { ModelStatus } from '../api/types';
  import ProgressBar from '../parts/ProgressBar.svelte';
  import { sentence } from '../parts/wording';
  import { useCommands } from '../services/context';
  import { useModels } from './state.svelte';
  import { describeModels } from './status';

  const { status }: { status: ModelStatus } = $props();
  const commands = useCommands();
  const { download } = useModels();
  const { encoder, learned_reviews, problem } = $derived(status);
  const { short, full } = $derived(describeModels(status));
</script>

{#if download.running}
  <span>Downloading the encoder</span>
  <span class="progress"><ProgressBar name="Download" done={download.progress?.done} /></span>
  <button class="act" disabled={download.cancelling} onclick={() => download.cancel()}>
    Cancel
  </button>
{:else if encoder.state === 'loading'}
  <span>Loading the encoder…</span>
{:else if encoder.state !== 'ready'}
  {const text = $derived(
    encoder.state === 'failed'
      ? `The encoder failed: ${encoder.message}`
      : 'No encoder: suggestions are weaker, and don’t tell support from attack.',
  )}
  <span class="clipped" title={text}>{text}</span>
  <button class="act" onclick={() => commands.run('models')}>Get one…</button>
{/if}
{#if problem}<span class="problem clipped" title={problem}>{sentence(problem)}</span>{/if}
<button
  data-learned={learned_reviews}
  data-training={status.training}
  title={full}
  onclick={() => commands.run('models')}
>
  {short}
</button>

<style>
  .act {
    margin-left: calc(-1 * var(--space-2));
    color: var(--accent);
    font-weight: 600;
  }

  .progress {
    width: 8rem;
  }

  .problem {
    color: var(--warning);
  }
</style>
