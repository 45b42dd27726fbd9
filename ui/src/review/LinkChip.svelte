<script lang="ts">
  import type { Scheme } from '../api/types';
  import { confidence } from '../parts/wording';
  import { linkTypeName, stanceOf, type DrawnLink } from './scheme';

  const { scheme, link }: { scheme: Scheme; link: DrawnLink } = $props();
</script>

<span class="chip {stanceOf(scheme, link.type)} {link.state}" data-link={link.state}>
  <span class="clipped">{linkTypeName(scheme, link.type)}</span>
  {link.target + 1}
  {#if link.confidence !== undefined}<small>{confidence(link.confidence)}</small>{/if}
</span>

<style>
  .chip {
    display: inline-flex;
    gap: var(--space-1);
    align-items: baseline;
    min-width: 0;
    padding: 0 var(--space-2);
    border: 1px solid transparent;
    border-radius: 1rem;
    font-weight: 500;
    line-height: 1.25rem;
  }

  .proposed {
    border: 1px dashed var(--line-strong);
    color: var(--ink-quiet);
    font-weight: 400;
  }

  .aiming {
    border-color: currentColor;
    background: var(--raised);
  }
</style>
