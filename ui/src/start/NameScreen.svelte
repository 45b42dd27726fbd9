<script lang="ts">
  import type { ProjectView } from '../api/types';
  import Placeholder from '../parts/Placeholder.svelte';
  import { useActions, useBackend, useCommands, useNavigation } from '../services/context';
  import { useSession } from './session.svelte';

  const { project }: { project: ProjectView } = $props();
  const backend = useBackend();
  const navigation = useNavigation();
  const actions = useActions();
  const commands = useCommands();
  const session = useSession();
  let name = $derived(project.annotator ?? session.lastAnnotator ?? '');

  function goOnAs(name: string) {
    actions.act(async () => {
      if (navigation.screen.name !== 'name') return;
      await session.open(() => backend.call('set_annotator', { name }));
      session.lastAnnotator = name;
    });
  }

  function selectAll(field: HTMLInputElement) {
    field.focus();
    field.select();
  }
</script>

<Placeholder title="Who is annotating?">
  <p class="quiet">
    Your labels in <bdi>{project.name}</bdi> are kept under this name, and exported with it. You can change
    to another later.
  </p>
  <form
    class="cluster"
    onsubmit={(event) => {
      event.preventDefault();
      goOnAs(name.trim());
    }}
  >
    <input
      type="text"
      aria-label="Your name"
      placeholder="Your name"
      dir="auto"
      spellcheck="false"
      bind:value={name}
      {@attach selectAll}
    />
    <button class="button primary" disabled={name.trim() === ''}>Continue</button>
    <button class="button" type="button" onclick={() => commands.run('back')}>Cancel</button>
  </form>
  {#if project.people.length > 0}
    <p class="quiet" id="people">Or continue as</p>
    <div class="cluster people" role="group" aria-labelledby="people">
      {#each project.people as person, index (index)}
        <button class="button" onclick={() => goOnAs(person)}><bdi>{person}</bdi></button>
      {/each}
    </div>
  {/if}
</Placeholder>

<style>
  input {
    width: 16rem;
  }

  .people {
    justify-content: center;
    max-height: 12rem;
    padding: var(--space-1);
    overflow-y: auto;
  }
</style>
