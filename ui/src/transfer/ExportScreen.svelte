<script lang="ts">
  import { failureOf } from '../api/backend';
  import type { ExportSummary, Format, ProjectView } from '../api/types';
  import { takeFocus } from '../shell/focus';
  import Placeholder from '../shell/Placeholder.svelte';
  import { counted, sentence } from '../shell/wording';
  import { useWorkspace } from '../shell/workspace.svelte';
  import { endingOf, WRITABLE } from './formats';
  import JobProgress from './JobProgress.svelte';
  import Outcome from './Outcome.svelte';

  const { project }: { project: ProjectView } = $props();
  const workspace = useWorkspace();
  const { backend, transfer } = workspace;

  let format = $state<Format>('jsonl');
  let done = $state.raw<{ path: string; summary: ExportSummary } | null>(null);
  let problem = $state<string | null>(null);

  async function choose() {
    const path = await backend.pick({ pick: 'export', file_name: project.name + endingOf(format) });
    // Outside the queue, which must be free to hear a cancel.
    if (path !== null) void write(path);
  }

  async function write(path: string) {
    // The dialog has already asked about a file that exists.
    const options = { format, overwrite: true };
    problem = null;
    try {
      const summary = await transfer.run((job) => backend.call('export', { job, path, options }));
      if (summary) done = { path, summary };
      else workspace.status.say('Cancelled. Nothing was written.');
    } catch (thrown) {
      problem = `Nothing was written. ${sentence(failureOf(thrown).message)}`;
    }
  }
</script>

{#if transfer.running}
  <JobProgress job={transfer} title="Exporting" />
{:else if done}
  {const { reviews, annotations, messages } = $derived(done.summary)}
  <Outcome
    title="Exported {counted(reviews, 'review')}"
    lines={[`With ${counted(annotations, 'annotation')}, to ${done.path}`, ...messages]}
  />
{:else}
  <Placeholder title="Export the corpus">
    <p class="quiet">
      The project has {counted(project.counts.all, 'review')}. Exporting changes nothing in it.
    </p>
    <div class="formats" role="radiogroup" aria-label="Format">
      {#each WRITABLE as writable (writable.format)}
        <label class="choice">
          <input type="radio" name="format" value={writable.format} bind:group={format} />
          {writable.name}
          <small>{writable.about}</small>
        </label>
      {/each}
    </div>
    {#if problem}<p class="callout danger" role="alert">{problem}</p>{/if}
    <div class="cluster">
      <button
        class="button primary"
        onclick={() => workspace.queue.busy || workspace.act(choose)}
        {@attach takeFocus}
      >
        Export…
      </button>
      <button class="button" onclick={() => workspace.run('list')}>Cancel</button>
    </div>
  </Placeholder>
{/if}

<style>
  .formats {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: var(--space-2);
    width: 100%;
    text-align: start;
  }
</style>
