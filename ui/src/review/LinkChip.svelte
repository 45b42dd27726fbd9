<script lang="ts">
  import type { Scheme } from '../api/types';
  import { linkTypeName, stanceOf, type DrawnLink } from './scheme';

  interface Props {
    scheme: Scheme;
    link: DrawnLink;
    inDoubt?: boolean;
  }

  const { scheme, link, inDoubt = false }: Props = $props();
</script>

<span
  class={[
    'chip',
    stanceOf(scheme, link.type),
    link.state,
    { 'in-doubt': inDoubt && link.state === 'proposed' },
  ]}
  data-link={link.state}
>
  <span class="clipped">{linkTypeName(scheme, link.type)}</span>
  {link.target + 1}
</span>

<style>
  .chip {
    display: inline-flex;
    gap: var(--space-1);
    align-items: baseline;
    min-width: 0;
    padding: 0 0.375rem;
    border: 1px solid transparent;
    border-radius: 1rem;
    font-weight: 500;
    line-height: 1.25rem;
  }

  .proposed {
    border: 1px dashed var(--line-strong);
    font-weight: 400;
  }

  .aiming {
    border-color: currentColor;
    background: var(--raised);
  }
</style>
