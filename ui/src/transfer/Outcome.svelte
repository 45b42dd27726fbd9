<!-- What an import or an export came to. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { takeFocus } from '../shell/focus';
  import Placeholder from '../shell/Placeholder.svelte';
  import { useWorkspace } from '../shell/workspace.svelte';

  const { title, lines, children }: { title: string; lines: string[]; children?: Snippet } =
    $props();
  const workspace = useWorkspace();
</script>

<Placeholder {title}>
  <ul class="stack quiet" data-outcome>
    {#each lines as line, index (index)}<li>{line}</li>{/each}
  </ul>
  <div class="cluster">
    <button class="button primary" onclick={() => workspace.run('list')} {@attach takeFocus}>
      Go to the reviews
    </button>
    {@render children?.()}
  </div>
</Placeholder>

<style>
  ul {
    max-height: 45vh;
    overflow-y: auto;
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
</style>
