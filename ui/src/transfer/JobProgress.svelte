<script lang="ts">
  import type { Job } from '../api/job.svelte';
  import CommandButton from '../shell/CommandButton.svelte';
  import Placeholder from '../shell/Placeholder.svelte';
  import ProgressBar from '../shell/ProgressBar.svelte';

  const { job, title }: { job: Job; title: string } = $props();
</script>

<Placeholder {title}>
  <ProgressBar name={title} done={job.progress?.done} />
  <p class="quiet" role="status">
    {job.cancelling ? 'Cancelling…' : (job.progress?.stage ?? 'Starting…')}
  </p>
  <CommandButton id="cancel-job" caption="Cancel" look="raised" />
</Placeholder>
