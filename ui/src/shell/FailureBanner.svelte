<script lang="ts">
  import { useStatus } from '../services/context';

  const status = useStatus();
</script>

{#if status.failure !== null}
  <div class="callout danger" role="alert">
    <p>{status.failure}</p>
    <button class="button" onclick={() => (status.failure = null)}>Dismiss</button>
  </div>
{/if}

<style>
  div {
    display: flex;
    order: -1;
    gap: var(--space-4);
    align-items: center;
    justify-content: space-between;
    padding-inline: var(--space-4);
    border-radius: 0;
    font-weight: 500;
  }

  button {
    color: var(--ink);
  }
</style>
