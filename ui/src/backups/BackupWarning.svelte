<!-- The status line's mark, while backups are failing. -->
<script lang="ts">
  import type { Failure } from '../api/types';
  import { sentence } from '../parts/wording';
  import { useCommands } from '../services/context';

  const { problem }: { problem: Failure | null } = $props();
  const commands = useCommands();
</script>

{#if problem}
  <button title={sentence(problem.message)} onclick={() => commands.run('backups')}>
    Not backed up
  </button>
{/if}

<style>
  button {
    color: var(--danger);
    font-weight: 600;
  }
</style>
