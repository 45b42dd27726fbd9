<!-- What stands under a clause's text: notes, a second look's reason, answers and problems. -->
<script lang="ts">
  import type { Scheme } from '../api/types';
  import LeadAnswer from './LeadAnswer.svelte';
  import LookReason from './LookReason.svelte';
  import type { Row } from './rows';

  const { scheme, row }: { scheme: Scheme; row: Row } = $props();
</script>

{#if row.note && (row.note.flagged || row.note.text)}
  <div class="note">
    {#if row.note.flagged}<b>⚑ Flagged</b>{/if}
    <bdi>{row.note.text}</bdi>
  </div>
{/if}
{#if row.unsavedNote}
  <div class="note"><b>Note not saved</b> <bdi>{row.unsavedNote}</bdi></div>
{/if}
{#if row.cutChanged}<div class="note" data-recut><b>Cut differently</b></div>{/if}
{#if row.look}<div class="look"><LookReason {scheme} look={row.look} /></div>{/if}
{#each row.answers as answer, order (order)}
  <div class="note"><LeadAnswer {answer} note={row.note} /></div>
{/each}
{#each row.problems as problem, order (order)}
  <div class="problem callout">⚠ {problem}</div>
{/each}

<style>
  .look {
    padding-left: var(--space-2);
    border-left: 2px solid var(--warning);
  }

  .note {
    color: var(--ink-quiet);
    font-size: var(--text-s);
    overflow-wrap: anywhere;
  }

  .note b {
    margin-right: var(--space-1);
    color: var(--warning);
    font-weight: 500;
  }

  .problem {
    width: fit-content;
    margin-top: var(--space-1);
    padding: 0.125rem var(--space-2);
    font-size: var(--text-s);
  }
</style>
