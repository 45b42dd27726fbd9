<script lang="ts">
  import type { ProjectView } from '../api/types';
  import { useList } from '../list/state.svelte';
  import { number } from '../parts/wording';
  import CommandButton from '../services/CommandButton.svelte';
  import { useActions, useCommands, useNavigation } from '../services/context';

  const { project }: { project: ProjectView } = $props();
  const navigation = useNavigation();
  const actions = useActions();
  const commands = useCommands();
  const list = useList();
  const { name: screen, view } = $derived(navigation.screen);
</script>

<header>
  <strong class="clipped" title={project.path}><bdi>{project.name}</bdi></strong>
  {#if screen !== 'list'}
    <button
      class="button plain"
      disabled={commands.scope === 'job'}
      onclick={() => actions.act(() => list.show())}
    >
      All reviews
    </button>
  {/if}
  {#if view}
    <nav aria-label="Reviews">
      <CommandButton id="previous-review" caption="" />
      <h1 data-review={view.number}>
        Review {number(view.number)}
        <span class="quiet">of {number(project.counts.all)}</span>
      </h1>
      <CommandButton id="next-review" caption="" />
    </nav>
  {:else if screen === 'lead'}
    <h1>Lead’s desk</h1>
  {/if}
  <span class="spacer"></span>
  {#if view}
    <CommandButton id="undo" caption="Undo" />
    <CommandButton id="redo" caption="Redo" />
    <CommandButton id="definitions" caption="Definitions" />
  {:else if screen === 'list'}
    {#if project.is_packet}
      <CommandButton id="record" caption="What is recorded about me" />
    {:else}
      <CommandButton id="lead" caption="Lead’s desk" />
      <CommandButton id="import" caption="Import" />
    {/if}
    <CommandButton id="export" caption="Export" />
    <CommandButton id="close" caption="Close project" />
  {:else if screen === 'lead'}
    <CommandButton id="import" caption="Import" />
    <CommandButton id="export" caption="Export" />
  {/if}
  <CommandButton id="keys" caption="Keys" />
  <CommandButton id="palette" caption="Commands" />
</header>

<style>
  header,
  nav {
    display: flex;
    flex: none;
    gap: var(--space-1);
    align-items: center;
  }

  header {
    flex-wrap: wrap;
    min-height: 2.25rem;
    padding: 0 var(--space-2) 0 var(--space-4);
    border-bottom: 1px solid var(--line);
    background: var(--chrome);
  }

  strong {
    max-width: 16rem;
    margin-right: var(--space-2);
  }

  /* With large text, the buttons matter more than their keys. */
  @media (width < 60rem) {
    header > :global(.button kbd) {
      display: none;
    }
  }

  @media (width < 45rem) {
    strong {
      display: none;
    }
  }

  h1 {
    font: 500 var(--text-m) var(--font-ui);
    font-variant-numeric: tabular-nums;
  }
</style>
