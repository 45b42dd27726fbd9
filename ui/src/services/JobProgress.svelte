<script lang="ts">
  import type { Job } from '../api/job.svelte';
  import Placeholder from '../parts/Placeholder.svelte';
  import ProgressBar from '../parts/ProgressBar.svelte';
  import CommandButton from './CommandButton.svelte';

  const { job, title }: { job: Job; title: string } = $props();
</script>

<Placeholder {title}>
  <ProgressBar name={title} done={job.progress?.done} />
  <p class="quiet" role="status">
    {job.cancelling ? 'Cancelling…' : (job.progress?.stage ?? 'Starting…')}
  </p>
  <CommandButton id="cancel-job" caption="Cancel" look="raised" />
</Placeholder>
