<!-- A page of sections, side by side where there is room. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { children }: { children: Snippet } = $props();
</script>

<div>{@render children()}</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(28rem, 1fr));
    gap: var(--space-5) var(--space-6);
    align-items: start;
    width: min(100%, 74rem);
    margin: 0 auto;
    padding: var(--space-5);
  }
</style>
