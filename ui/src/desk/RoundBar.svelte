<!-- Which round this is, how far it has come, and what concerns the review as a whole. -->
<script lang="ts">
  import StatusMark from '../parts/StatusMark.svelte';
  import CommandButton from '../services/CommandButton.svelte';
  import { useActions } from '../services/context';
  import { compare } from './comparing';
  import { unsavedNote } from './notes';
  import type { DeskState } from './state.svelte';

  const { desk }: { desk: DeskState } = $props();
  const actions = useActions();
  const { mode, shownRound: round } = $derived(desk);
  const { suggestions, brief } = $derived(desk.view);
  const note = $derived(round.notes.find(({ clause }) => clause === null));
  const unsaved = $derived(unsavedNote(desk, null));
  const title = $derived.by(() => {
    const named = Object.entries(desk.view.meta).filter(([name]) => /title|headline/i.test(name));
    return named.map(([, value]) => value).find((value) => typeof value === 'string');
  });
  const labelled = $derived(round.labels.filter((label) => label !== null).length);
</script>

{#snippet rounds(name: string, current: number, choose: (round: number) => Promise<void>)}
  <div class="cluster" role="group" aria-label={name}>
    {name}
    {#each desk.view.rounds as { number } (number)}
      <button
        class="round"
        aria-pressed={number === current}
        onclick={() => actions.act(() => choose(number))}
      >
        {number}
      </button>
    {/each}
  </div>
{/snippet}

<header data-round={round.number} data-status={round.status}>
  {#if mode.kind === 'compare'}
    {@render rounds('Compare round', mode.beside.number, (n) => compare(desk, round.number, n))}
    {@render rounds('with round', round.number, (n) => compare(desk, n, mode.beside.number))}
  {:else}
    <strong>Round {round.number}</strong>
    {#if desk.looks.length > 0}<span class="flag">Second look</span>{/if}
    <StatusMark status={round.status} />
    {#if brief.stage}<bdi class="quiet clipped" title="The stage">{brief.stage}</bdi>{/if}
    <span class="quiet">{labelled} of {round.labels.length} labelled</span>
  {/if}
  {#if title}<h2 class="clipped" dir="auto" {title}>{title}</h2>{/if}
  {#if note?.flagged}<span class="flag">⚑ Flagged</span>{/if}
  {#if note?.text}<span class="clipped" title={note.text}>Note: <bdi>{note.text}</bdi></span>{/if}
  {#if unsaved}<span class="clipped" title={unsaved}>
      Note not saved: <bdi>{unsaved}</bdi>
    </span>{/if}
  {#if round.override_reason}
    <span class="clipped" title={round.override_reason}>
      Finished anyway: <bdi>{round.override_reason}</bdi>
    </span>
  {/if}
  <span class="spacer"></span>
  {#if brief.cuts_locked}<span class="quiet clipped">The lead has locked the cuts.</span>{/if}
  {#if brief.blind && !brief.is_practice}
    <span class="quiet clipped" data-blind>
      No suggestions: this review was drawn at random, to measure their effect.
    </span>
  {:else if suggestions.pending}
    <span class="quiet clipped">Suggestions are on their way…</span>
  {/if}
  {#if desk.view.rounds.length > 1 && mode.kind !== 'compare'}
    <CommandButton id="compare" caption="Compare rounds" />
  {/if}
  <CommandButton id="why" caption="Why?" />
  <CommandButton id="details" caption="Details" />
</header>
{#each round.conflicts.filter(({ clause }) => clause === null) as conflict (conflict)}
  <p class="callout">⚠ {conflict.message}</p>
{/each}

<style>
  header {
    display: flex;
    flex: none;
    gap: var(--space-4);
    align-items: center;
    height: 2rem;
    padding: 0 var(--space-2) 0 var(--space-4);
    font-size: var(--text-s);
    white-space: nowrap;
  }

  h2 {
    font: italic 600 1rem var(--font-prose);
  }

  .flag {
    color: var(--warning);
  }

  .callout {
    margin: 0 var(--space-4) var(--space-2);
  }

  .round {
    min-width: 1.5rem;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    text-align: center;
  }

  .round[aria-pressed='true'] {
    border-color: var(--accent);
    background: var(--accent);
    color: var(--on-accent);
  }
</style>
