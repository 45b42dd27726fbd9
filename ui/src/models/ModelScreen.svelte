<script lang="ts">
  import { onDestroy } from 'svelte';
  import type { ProjectView } from '../api/types';
  import Await from '../parts/Await.svelte';
  import Page from '../parts/Page.svelte';
  import ProgressBar from '../parts/ProgressBar.svelte';
  import ModelForm from './ModelForm.svelte';
  import ModelScores from './ModelScores.svelte';
  import { useModels } from './state.svelte';
  import { describeModels } from './status';

  const { project }: { project: ProjectView } = $props();
  const models = useModels();
  const { job, report, choices } = models;

  onDestroy(() => void job.cancel());
</script>

<Page name="The model">
  <header>
    <h1>The model</h1>
    {#if models.status}<p data-standing>{describeModels(models.status).full}</p>{/if}
  </header>
  <div class="columns">
    <div class="scores">
      {#if job.running}
        <p class="quiet" role="status">{job.progress?.stage ?? 'Scoring the model…'}</p>
        <ProgressBar name="Scoring the model" done={job.progress?.done} />
      {:else}
        <Await fetched={report}>
          {#snippet children(scores)}
            {#if scores}<ModelScores
                report={scores}
                scheme={project.scheme}
                learned={models.status?.learned_reviews ?? null}
              />{/if}
          {/snippet}
        </Await>
      {/if}
    </div>
    <div class="settings">
      <Await fetched={choices}>
        {#snippet children(chosen)}<ModelForm choices={chosen} />{/snippet}
      </Await>
    </div>
  </div>
</Page>

<style>
  header p {
    max-width: 52rem;
    margin-top: var(--space-1);
  }

  .columns {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-5) var(--space-6);
  }

  .scores,
  .settings {
    display: flex;
    flex-direction: column;
    gap: var(--space-5);
    min-width: 0;
  }

  .scores {
    flex: 3 1 30rem;
  }

  .settings {
    flex: 2 1 20rem;
  }
</style>
