<!-- What a screen shows while it is empty, loading or done. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    waiting?: boolean;
    /** Has room for a row of four buttons. */
    wide?: boolean;
    children?: Snippet;
  }

  const { title, waiting = false, wide = false, children }: Props = $props();
</script>

<section class={{ waiting, wide }} aria-busy={waiting}>
  <h2>{title}</h2>
  {@render children?.()}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: var(--space-4);
    align-items: center;
    width: min(100%, 40rem);
    overflow-y: auto;
    margin: auto;
    padding: var(--space-5);
    text-align: center;
  }

  .wide {
    width: min(100%, 50rem);
  }

  h2 {
    font: 600 var(--text-l) / 1.25 var(--font-prose);
    overflow-wrap: anywhere;
  }

  /* A short wait shows nothing, so that the screen doesn't flash. */
  .waiting {
    animation: appear 0.2s 0.3s backwards;
    color: var(--ink-quiet);
  }

  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
