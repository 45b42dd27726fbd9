<!-- One control, with its name above and a hint below. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { name, hint, children }: { name: string; hint?: string; children: Snippet } = $props();
</script>

<label>
  <span>{name}</span>
  {@render children()}
  {#if hint}<small class="quiet">{hint}</small>{/if}
</label>

<style>
  label {
    display: flex;
    flex-direction: column;
    gap: var(--space-1);
    min-width: 0;
  }

  span {
    font-size: var(--text-s);
    font-weight: 500;
  }
</style>
