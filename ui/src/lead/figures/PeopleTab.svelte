<script lang="ts">
  import type { Dashboard, ProjectView } from '../../api/types';
  import Await from '../../parts/Await.svelte';
  import Page from '../../parts/Page.svelte';
  import Placeholder from '../../parts/Placeholder.svelte';
  import Assistance from './Assistance.svelte';
  import { ALL_WORK, useDashboard } from './dashboard.svelte';
  import Record from './Record.svelte';
  import Roster from './Roster.svelte';

  const { project }: { project: ProjectView } = $props();
  const fetched = useDashboard(() => ALL_WORK);
  let chosen = $state<string | null>(null);

  function showTeam({ key }: KeyboardEvent) {
    if (key === 'Escape') chosen = null;
  }
</script>

<svelte:window onkeydown={showTeam} />

<Await {fetched}>
  {#snippet children({ annotators, team, bias }: Dashboard)}
    {const stats = $derived(annotators.find(({ annotator }) => annotator === chosen))}
    {#if annotators.length === 0}
      <Placeholder title="No work to show yet">
        <p class="quiet">
          Pace, accuracy and the effect of suggestions appear here once a packet has been merged, or
          someone has labelled a review in this file.
        </p>
      </Placeholder>
    {:else}
      <Page name="People">
        <Roster
          {annotators}
          members={team.members}
          {chosen}
          choose={(name: string) => (chosen = name === chosen ? null : name)}
        />
        {#if stats}
          <header class="cluster">
            <h2><bdi>{stats.annotator}</bdi>’s record</h2>
            <button class="button" onclick={() => (chosen = null)}>Show the whole team</button>
          </header>
          <Record {stats} scheme={project.scheme} />
        {:else}
          <div class="chart-grid"><Assistance {bias} scheme={project.scheme} /></div>
        {/if}
      </Page>
    {/if}
  {/snippet}
</Await>

<style>
  header {
    justify-content: space-between;
  }

  h2 {
    font: 600 var(--text-l) / 1.25 var(--font-prose);
  }
</style>
