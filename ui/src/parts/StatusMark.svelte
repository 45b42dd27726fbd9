<script lang="ts">
  import type { Status } from '../api/types';

  const { status }: { status: Status | null } = $props();
  const NAMES = { new: 'New', draft: 'Draft', finished: 'Finished', skipped: 'Skipped' };
</script>

<span class={status ?? 'new'}>{NAMES[status ?? 'new']}</span>

<style>
  span {
    display: inline-flex;
    gap: 0.375rem;
    align-items: center;
    color: var(--ink-quiet);
  }

  span::before {
    width: 0.625rem;
    height: 0.625rem;
    box-sizing: border-box;
    border: 1px solid;
    border-radius: 50%;
    content: '';
  }

  .draft {
    color: var(--accent);
  }

  .draft::before {
    background: linear-gradient(90deg, currentColor 50%, transparent 50%);
  }

  .finished {
    color: var(--support);
  }

  .finished::before {
    background: currentColor;
  }

  .skipped::before {
    height: 0;
    border-radius: 0;
  }
</style>
