<!-- A label is solid. A suggestion is dashed and hollow, and amber with a question mark in doubt. -->
<script lang="ts">
  import type { Scheme } from '../api/types';
  import { labelOf } from './scheme';

  interface Props {
    scheme: Scheme;
    id: string;
    isGuess?: boolean;
    inDoubt?: boolean;
    pending?: boolean;
  }

  const { scheme, id, isGuess = false, inDoubt = false, pending = false }: Props = $props();
  const label = $derived(labelOf(scheme, id));
</script>

<span
  class={['chip', { suggested: isGuess, 'in-doubt': inDoubt, pending }]}
  style:--color={label?.color}
>
  <span class="clipped">{label?.name ?? id}</span>
</span>

<style>
  .chip {
    --color: var(--line-strong);

    display: inline-flex;
    align-items: baseline;
    min-width: 0;
    padding: 0 var(--space-2) 0 0.625rem;
    border: 1px solid transparent;
    border-radius: var(--space-1);
    background: color-mix(in srgb, var(--color) var(--tint), var(--page));
    box-shadow: inset 3px 0 var(--color);
    color: var(--ink);
    font: 500 var(--text-s) / 1.25rem var(--font-ui);
  }

  .suggested {
    /* Grey, so that a label whose own colour is amber does not look in doubt. */
    border: 1px dashed var(--line-strong);
    background: none;
    font-weight: 400;
  }
</style>
