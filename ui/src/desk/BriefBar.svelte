<!-- What the lead has asked and said about the review as a whole. -->
<script lang="ts">
  import CommandButton from '../services/CommandButton.svelte';
  import LeadAnswer from './LeadAnswer.svelte';
  import type { DeskState } from './state.svelte';

  const { desk }: { desk: DeskState } = $props();
  const { brief } = $derived(desk.view);
</script>

{#if brief.round > 1 && brief.round === desk.round.number}
  <p data-brief>
    <b>Returned for round {brief.round}.</b>
    <bdi>{brief.comment}</bdi>
  </p>
{:else if brief.is_practice && !brief.practice_answer}
  <p data-brief><b>Practice.</b> Finish it to see the gold answer. It has no suggestions.</p>
{/if}
{#if brief.practice_answer}
  <p data-brief><b>Practice.</b> <CommandButton id="answer" caption="See the gold answer" /></p>
{/if}
{#each brief.answers.filter(({ clause }) => clause === null) as answer, index (index)}
  <p><LeadAnswer {answer} note={desk.round.notes.find(({ clause }) => clause === null)} /></p>
{/each}

<style>
  p {
    flex: none;
    max-height: 20vh;
    margin: 0 var(--space-4) var(--space-2);
    padding: var(--space-1) var(--space-3);
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--chrome);
    overflow-wrap: anywhere;
  }
</style>
