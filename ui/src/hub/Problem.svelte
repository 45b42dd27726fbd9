<script lang="ts">
  import type { Failure } from '../api/types';
  import { sentence } from '../parts/wording';

  const { failure }: { failure: Failure | null } = $props();
</script>

{#if failure}
  <p class={['callout', { danger: failure.code !== 'offline' }]} role="alert" data-problem>
    {sentence(failure.message)}
  </p>
{/if}
