<script lang="ts">
  import { untrack } from 'svelte';
  import type { ProjectView } from '../../api/types';
  import Await from '../../parts/Await.svelte';
  import Placeholder from '../../parts/Placeholder.svelte';
  import { sentence } from '../../parts/wording';
  import { useActions } from '../../services/context';
  import JobProgress from '../../services/JobProgress.svelte';
  import { useLead } from '../state/lead.svelte';
  import AdjudicationView from './AdjudicationView.svelte';
  import Steps from './Steps.svelte';

  const { project }: { project: ProjectView } = $props();
  const actions = useActions();
  const lead = useLead();
  const { gold } = lead;

  function refresh() {
    actions.queue.push(() => Promise.all([gold.refresh(), lead.team.load()]));
  }

  lead.onRevision(() => untrack(refresh));
</script>

{#if actions.job.running}
  <JobProgress job={actions.job} title="Checking gold" />
{:else if gold.reading === 'first'}
  <Placeholder title="Counting the votes…" waiting />
{:else if gold.reading !== 'done'}
  <Placeholder title="This could not be read">
    <p class="callout danger" role="alert">{sentence(gold.reading.failure)}</p>
    <button class="button" onclick={refresh}>Try again</button>
  </Placeholder>
{:else if gold.opened}
  {const noun = $derived(gold.opened === gold.disputes ? 'dispute' : 'doubt')}
  <AdjudicationView adjudication={gold.opened} {noun} scheme={project.scheme} />
{:else}
  <Await fetched={lead.team}>
    {#snippet children(team)}<Steps {project} {gold} {team} />{/snippet}
  </Await>
{/if}
