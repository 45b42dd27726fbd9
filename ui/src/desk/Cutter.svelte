<!-- A clause's words, each a place to split it. They keep their layout. -->
<script lang="ts">
  import type { Word } from '../review/text';
  import { useActions } from '../services/context';
  import { commitSplit } from './cutting';
  import type { DeskState } from './state.svelte';

  const { desk, words, cut }: { desk: DeskState; words: Word[]; cut: number } = $props();
  const actions = useActions();

  function splitAt(index: number) {
    if (index > 0) actions.act((snapshot) => commitSplit(desk, snapshot, index));
  }
</script>

{#each words as word, index (word.start)}
  <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions (the arrows do the same) -->
  <span class={{ cut: index === cut, second: index >= cut }} onclick={() => splitAt(index)}>
    {word.text}
  </span>
{/each}

<style>
  span:not(:first-child) {
    cursor: pointer;
  }

  span:not(:first-child):hover {
    box-shadow: -2px 0 var(--line-strong);
  }

  .second {
    background: var(--raised);
    color: var(--accent);
  }

  span.cut {
    box-shadow: -3px 0 var(--attack);
  }
</style>
