<!-- On the start screen: an annotator joins, or a lead rebuilds a lost file. -->
<script lang="ts">
  import type { HubProject } from '../api/types';
  import AddressFields from '../hub/AddressFields.svelte';
  import { Attempt } from '../hub/attempt.svelte';
  import Problem from '../hub/Problem.svelte';
  import { useActions, useBackend } from '../services/context';
  import JobProgress from '../services/JobProgress.svelte';
  import { useSession } from './session.svelte';

  const backend = useBackend();
  const actions = useActions();
  const session = useSession();
  const attempt = new Attempt();

  let url = $state('');
  let password = $state('');
  let choices = $state.raw<HubProject[]>([]);
  const asksPassword = $derived(password !== '' || attempt.failure?.code === 'password');

  function find(event: Event) {
    event.preventDefault();
    choices = [];
    attempt.run(async () => {
      const found = await backend.call('hub_projects', { url, password });
      const [first] = found;
      if (!first) throw new Error('This address gives access to no project.');
      if (found.length === 1) await join(first);
      else choices = found;
    });
  }

  async function join({ id: project, name }: HubProject) {
    const file_name = `${name.replace(/[\\/]/g, '-') || 'Reviews'}.clausa`;
    const path = await backend.pick({ pick: 'join', file_name });
    if (path === null) return;
    const view = await actions.job.run((job) =>
      backend.call('join_hub', { job, url, password, project, path }),
    );
    if (view) actions.act(() => session.open(() => Promise.resolve(view)));
  }
</script>

<section class="stack">
  <h2>Join a team</h2>
  <form onsubmit={find}>
    <AddressFields
      bind:url
      bind:password
      name="Your invitation, or a lead’s own address to rebuild a lost file"
      {asksPassword}
    />
    <button class="button" id="hub-join" disabled={attempt.running || url.trim() === ''}>
      {attempt.running ? 'Connecting…' : 'Join…'}
    </button>
  </form>
  <Problem failure={attempt.failure} />
  {#if choices.length > 0}
    <div class="cluster">
      Which project?
      {#each choices as choice (choice.id)}
        <button class="button" title={choice.id} onclick={() => attempt.run(() => join(choice))}>
          <bdi>{choice.name || choice.id}</bdi>
        </button>
      {/each}
    </div>
  {/if}
</section>
{#if actions.job.running}
  <div class="cover"><JobProgress job={actions.job} title="Fetching the project" /></div>
{/if}

<style>
  section {
    grid-column: 1 / -1;
  }

  form {
    display: flex;
    gap: var(--space-2);
    align-items: end;
  }

  .cover {
    position: absolute;
    inset: 0;
    display: flex;
    background: var(--page);
  }
</style>
