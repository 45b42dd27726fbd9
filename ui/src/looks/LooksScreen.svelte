<script lang="ts">
  import { onDestroy } from 'svelte';
  import type { ProjectView, SecondLook } from '../api/types';
  import LookReason from '../desk/LookReason.svelte';
  import Await from '../parts/Await.svelte';
  import Placeholder from '../parts/Placeholder.svelte';
  import ProgressBar from '../parts/ProgressBar.svelte';
  import { counted, number } from '../parts/wording';
  import LabelChip from '../review/LabelChip.svelte';
  import CommandButton from '../services/CommandButton.svelte';
  import { useActions, useCommands, useNavigation } from '../services/context';
  import type { SecondLooks } from './state.svelte';

  const { project, looks }: { project: ProjectView; looks: SecondLooks } = $props();
  const navigation = useNavigation();
  const actions = useActions();
  const commands = useCommands();
  const { entries, selected, job } = $derived(looks);
  let list = $state<HTMLElement>();

  onDestroy(() => void looks.job.cancel());

  $effect(() => {
    list?.children[selected]?.scrollIntoView({ block: 'nearest' });
    if (commands.field === null) list?.focus({ preventScroll: true });
  });

  function open(index: number) {
    actions.act(() => {
      if (navigation.screen.name !== 'looks') return;
      looks.select(index);
      return looks.open();
    });
  }
</script>

<header>
  <h1>Worth a second look</h1>
  <p class="quiet">
    Your labels that the model disagrees with, or that differ between clauses with nearly the same
    words. The most doubtful come first, and you may well be right.
  </p>
</header>
{#if job.running}
  <Placeholder title="Checking your labels">
    <ProgressBar name="Checking your labels" done={job.progress?.done} />
  </Placeholder>
{:else}
  <Await fetched={looks.found}>
    {#snippet children(found: SecondLook[] | null)}
      {#if found?.length}
        <div
          class="listing"
          role="listbox"
          tabindex="0"
          aria-label="Labels worth a second look"
          aria-activedescendant="look-{selected}"
          bind:this={list}
        >
          {#each entries as look, index (`${look.review} ${look.clause.start}`)}
            <button
              id="look-{index}"
              role="option"
              tabindex="-1"
              aria-selected={index === selected}
              onclick={() => open(index)}
            >
              <span class="quiet">Review {number(look.number)}</span>
              <span class="given"><LabelChip scheme={project.scheme} id={look.given} /></span>
              <span class="clause" dir="auto">{look.text}</span>
              <span class="reason"><LookReason scheme={project.scheme} {look} /></span>
            </button>
          {/each}
        </div>
      {:else}
        <Placeholder title="Nothing is in doubt">
          <p class="quiet">Labels turn up here from the reviews that you finish.</p>
        </Placeholder>
      {/if}
    {/snippet}
  </Await>
{/if}
<div class="hint-bar">
  <CommandButton id="open-look" caption="Look again, in a new round" />
  <CommandButton id="back" caption="All reviews" />
  <span class="spacer"></span>
  {#if looks.found.value}
    <span class="quiet" role="status" data-total={looks.found.value.length}>
      {counted(looks.found.value.length, 'label')}
    </span>
  {/if}
</div>

<style>
  header,
  button {
    padding: var(--space-3) max(var(--space-4), 50% - 32rem);
    border-bottom: 1px solid var(--line);
  }

  header p {
    max-width: 44rem;
    font-size: var(--text-s);
  }

  button {
    display: grid;
    grid-template-columns: 6rem 9rem minmax(0, 1fr);
    gap: 0 var(--space-3);
    align-items: baseline;
    width: 100%;
    padding-block: var(--space-2);
    font-size: var(--text-s);
  }

  .given {
    display: flex;
  }

  .clause {
    font: 1rem / 1.5 var(--font-prose);
    overflow-wrap: anywhere;
  }

  .reason {
    grid-column: 3;
  }
</style>
