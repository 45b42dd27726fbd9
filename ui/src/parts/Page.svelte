<!-- A tab's scrolling page. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { name, busy, children }: { name: string; busy?: boolean; children: Snippet } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (what scrolls must be reachable by key) -->
<section tabindex="0" data-scrolls aria-label={name} aria-busy={busy}>
  <div>{@render children()}</div>
</section>

<style>
  section {
    position: relative;
    flex: 1;
    min-width: 0;
    min-height: 0;
    overflow-y: auto;
    outline-offset: -2px;
  }

  div {
    display: flex;
    flex-direction: column;
    gap: var(--space-4);
    max-width: 78rem;
    min-height: 100%;
    margin: auto;
    padding: var(--space-4) var(--space-5) var(--space-6);
  }

  [aria-busy='true'] div {
    transition: opacity 0.2s 0.3s;
    opacity: 0.55;
  }
</style>
