<script lang="ts">
  import type { ModelStatus } from '../api/types';
  import ProgressBar from './ProgressBar.svelte';
  import { counted } from './wording';
  import { useWorkspace } from './workspace.svelte';

  const { models }: { models: ModelStatus } = $props();
  const workspace = useWorkspace();
  const { download } = workspace;
  const { encoder, learned_reviews, problem } = $derived(models);

  const learning = $derived.by(() => {
    if (learned_reviews !== null) {
      const learned = `Learned from ${counted(learned_reviews, 'review')}`;
      return models.training ? `${learned}, learning…` : learned;
    }
    if (models.training) return 'Learning…';
    return models.has_starter ? 'Starter model' : 'Finish a few reviews to get suggestions';
  });
</script>

{#if download.running}
  <span>Downloading the encoder</span>
  <span class="progress"><ProgressBar name="Download" done={download.progress?.done} /></span>
  <button disabled={download.cancelling} onclick={() => download.cancel()}>Cancel</button>
{:else if encoder.state === 'loading'}
  <span>Loading the encoder…</span>
{:else if encoder.state !== 'ready'}
  {const text = $derived(
    encoder.state === 'failed'
      ? `The encoder failed: ${encoder.message}`
      : 'No encoder: suggestions are weaker, and don’t tell support from attack.',
  )}
  <span class="clipped" title={text}>{text}</span>
  <button title="Download {encoder.name}" onclick={() => workspace.downloadEncoder()}>
    Download
  </button>
{/if}
{#if problem}<span class="problem clipped" title={problem}>A model failed: {problem}</span>{/if}
<span
  data-learned={learned_reviews}
  title={encoder.state === 'ready' ? `${encoder.name} on ${encoder.device}` : undefined}
>
  {learning}
</span>

<style>
  button {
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
