<script lang="ts">
  import type { Guidelines, Scheme } from '../api/types';
  import LabelChip from './LabelChip.svelte';

  const { guidelines, scheme }: { guidelines: Guidelines; scheme: Scheme } = $props();
</script>

<div class="stack" data-guidelines>
  <p dir="auto">{guidelines.text}</p>
  {#each guidelines.examples as { text, label, why }, index (index)}
    <figure>
      <q dir="auto">{text}</q>
      <figcaption><LabelChip {scheme} id={label} /> <bdi class="quiet">{why}</bdi></figcaption>
    </figure>
  {/each}
</div>

<style>
  div {
    overflow-wrap: anywhere;
  }

  p {
    white-space: pre-wrap;
  }

  figure {
    display: grid;
    gap: var(--space-1);
    margin: var(--space-1) 0 0;
  }

  q {
    font: 0.9375rem / 1.3 var(--font-prose);
  }
</style>
