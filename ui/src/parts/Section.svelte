<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    about?: string;
    /** Takes every column of the page. */
    wide?: boolean;
    children: Snippet;
  }

  const { title, about, wide = false, children }: Props = $props();
</script>

<section class={{ wide }} aria-label={title}>
  <header>
    <h2>{title}</h2>
    {#if about}<p class="quiet">{about}</p>{/if}
  </header>
  {@render children()}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
    min-width: 0;
  }

  .wide {
    grid-column: 1 / -1;
  }

  h2 {
    font: 600 var(--text-prose) / var(--prose-line) var(--font-prose);
  }

  p {
    max-width: 44rem;
    font-size: var(--text-s);
  }
</style>
