<script lang="ts">
  import { untrack } from 'svelte';
  import type { ProjectView } from '../../api/types';
  import Placeholder from '../../shell/Placeholder.svelte';
  import { sentence } from '../../shell/wording';
  import { useWorkspace } from '../../shell/workspace.svelte';
  import JobProgress from '../../transfer/JobProgress.svelte';
  import Await from '../../parts/Await.svelte';
  import Bench from './Bench.svelte';
  import Steps from './Steps.svelte';

  const { project }: { project: ProjectView } = $props();
  const workspace = useWorkspace();
  const { lead, transfer, queue } = workspace;
  const gold = lead?.gold;

  function refresh() {
    queue.push(() => Promise.all([gold?.refresh(), lead?.team.load()]));
  }

  $effect(() => {
    if (lead?.revision !== undefined) untrack(refresh);
  });
</script>

{#if transfer.running}
  <JobProgress job={transfer} title="Checking gold" />
{:else if !gold || gold.reading === 'first'}
  <Placeholder title="Counting the votes…" waiting />
{:else if gold.reading !== 'done'}
  <Placeholder title="This could not be read">
    <p class="callout danger" role="alert">{sentence(gold.reading.failure)}</p>
    <button class="button" onclick={refresh}>Try again</button>
  </Placeholder>
{:else if gold.seated}
  {const noun = $derived(gold.seated === gold.disputes ? 'dispute' : 'doubt')}
  <Bench sitting={gold.seated} {noun} scheme={project.scheme} />
{:else}
  <Await fetched={lead.team}>
    {#snippet children(team)}<Steps {project} {gold} {team} />{/snippet}
  </Await>
{/if}
