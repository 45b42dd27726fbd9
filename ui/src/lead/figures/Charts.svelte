<!-- Charts in two columns, where there is room. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { children }: { children: Snippet } = $props();
</script>

<div>{@render children()}</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, max(27rem, 40%)), 1fr));
    gap: var(--space-5) var(--space-6);
  }
</style>
