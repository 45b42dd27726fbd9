<!-- The lead's answer to a flag. It repeats the question where that is no longer beside it. -->
<script lang="ts">
  import type { Answer, Note } from '../api/types';

  const { answer, note }: { answer: Answer; note: Note | null | undefined } = $props();
</script>

<span data-answer>
  <b>
    Lead{#if answer.question && answer.question !== note?.text}, on <q>{answer.question}</q>{/if}:
  </b>
  <bdi>{answer.text}</bdi>
</span>

<style>
  span {
    color: var(--ink);
  }

  b {
    color: var(--accent);
  }
</style>
