<!-- The result of an import or an export. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { takeFocus } from '../parts/focus';
  import Placeholder from '../parts/Placeholder.svelte';
  import { useCommands } from '../services/context';

  interface Props {
    title: string;
    lines: string[];
    /** What is still to do, and so comes before going to the reviews. */
    next?: { caption: string; run: () => void };
    children?: Snippet;
  }

  const { title, lines, next, children }: Props = $props();
  const commands = useCommands();
</script>

<Placeholder {title} wide>
  <ul class="stack quiet">
    {#each lines as line, index (index)}<li>{line}</li>{/each}
  </ul>
  <div class="cluster">
    {#if next}
      <button class="button primary" onclick={next.run} {@attach takeFocus}>{next.caption}</button>
    {/if}
    <button
      class={['button', { primary: !next }]}
      onclick={() => commands.run('list')}
      {@attach !next && takeFocus}
    >
      Go to the reviews
    </button>
    {@render children?.()}
  </div>
</Placeholder>

<style>
  div {
    justify-content: center;
  }

  ul {
    max-width: 37rem;
    max-height: 45vh;
    overflow-y: auto;
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
</style>
