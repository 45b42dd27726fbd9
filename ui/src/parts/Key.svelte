<script lang="ts">
  import { captionOf, type Chord } from '../keys/chord';

  const { chord }: { chord: Chord } = $props();
</script>

<kbd class={{ point: chord === '.' }}>{captionOf(chord)}</kbd>

<style>
  kbd {
    display: inline-block;
    flex: none;
    min-width: 1.125rem;
    padding: 0 var(--space-1);
    border: 1px solid color-mix(in srgb, currentColor 30%, transparent);
    border-radius: var(--space-1);
    font: 500 0.6875rem / 1rem var(--font-ui);
    text-align: center;
    white-space: nowrap;
  }

  /* At the others' size it is hardly there. */
  .point {
    font-family: var(--font-prose);
    font-weight: 900;
    -webkit-text-stroke: 1px;
  }
</style>
