<!-- The state in words, after a mark whose shape tells it too. -->
<script lang="ts">
  import type { HubStatus } from '../api/types';
  import { summary } from './wording';

  const { status }: { status: HubStatus } = $props();
  const isInSync = $derived(status.state === 'online' && status.waiting === 0);
</script>

<span class={[status.state, { full: isInSync }]}>{summary(status)}</span>

<style>
  span::before {
    display: inline-block;
    width: 0.5rem;
    height: 0.5rem;
    margin-right: 0.375rem;
    border: 1px solid;
    border-radius: 50%;
    box-sizing: border-box;
    content: '';
  }

  .full::before {
    border-color: var(--support);
    background: var(--support);
  }

  .offline {
    color: var(--warning);
  }

  .stopped {
    color: var(--danger);
    font-weight: 600;
  }

  .stopped::before {
    border-radius: 0;
    background: currentColor;
  }
</style>
