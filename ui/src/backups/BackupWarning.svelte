<!-- The status line's mark, while backups are failing. -->
<script lang="ts">
  import { sentence } from '../shell/wording';
  import { useWorkspace } from '../shell/workspace.svelte';

  const workspace = useWorkspace();
  const { problem } = $derived(workspace.backups);
</script>

{#if problem}
  <button title={sentence(problem.message)} onclick={() => workspace.run('backups')}>
    Not backed up
  </button>
{/if}

<style>
  button {
    flex: none;
    color: var(--danger);
    font-weight: 600;
  }

  button:hover {
    text-decoration: underline;
  }
</style>
