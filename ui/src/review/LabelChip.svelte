<!--
  A label is solid. A suggestion, which has a confidence, is dashed and hollow. It has a dot where
  it is confident, and is grey with a question mark where it is unsure.
-->
<script lang="ts">
  import type { Scheme, Sureness } from '../api/types';
  import { confidence as percent } from '../parts/wording';
  import { labelOf } from './scheme';

  interface Props {
    scheme: Scheme;
    id: string;
    confidence?: number;
    sureness?: Sureness;
    pending?: boolean;
  }

  const { scheme, id, confidence, sureness, pending = false }: Props = $props();
  const label = $derived(labelOf(scheme, id));
</script>

<span
  class={['chip', sureness, { suggested: confidence !== undefined, pending }]}
  data-sureness={sureness}
  style:--color={label?.color}
>
  <span class="clipped">{label?.name ?? id}</span>
  {#if confidence !== undefined}<small>{percent(confidence)}</small>{/if}
</span>

<style>
  .chip {
    --color: var(--line-strong);

    display: inline-flex;
    gap: 0.375rem;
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
    border: 1px dashed var(--color);
    background: none;
    box-shadow: none;
    color: var(--ink-quiet);
    font-weight: 400;
  }

  /* The dot matches the key (.) that takes the confident labels. */
  .confident {
    padding-left: 0.375rem;
    color: var(--ink);
  }

  .confident::before {
    flex: none;
    align-self: center;
    width: 0.4375rem;
    height: 0.4375rem;
    border-radius: 50%;
    background: var(--color);
    content: '';
  }

  .unsure {
    gap: var(--space-1);
    padding-inline: 0.375rem;
    border: 1px dotted var(--line-strong);
    font-style: italic;
  }

  .unsure::before {
    color: var(--warning);
    content: '?';
    font-style: normal;
    font-weight: 700;
  }

  @container (width < 64rem) {
    .unsure small {
      display: none;
    }
  }
</style>
