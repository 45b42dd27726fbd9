<script lang="ts">
  import type { Label } from '../api/types';
  import Key from '../shell/Key.svelte';
  import LabelChip from './LabelChip.svelte';
  import { inUse, labelOf } from './scheme';
  import type { DeskState } from './state.svelte';

  const { desk }: { desk: DeskState } = $props();
  const { scheme } = $derived(desk);

  function rules({ at_most, targets, needs_link }: Label): string {
    const names = targets?.map((id) => labelOf(scheme, id)?.name ?? id).join(' or ');
    const limit = at_most === null ? '' : `At most ${at_most} a review. `;
    if (names) return `${limit}${needs_link ? 'Must' : 'May'} link to ${names}.`;
    return needs_link ? `${limit}Must have a link.` : limit;
  }
</script>

{#each inUse(scheme.labels) as label (label.id)}
  <section>
    <h3 class="cluster">
      {#if label.key}<Key chord={label.key} />{/if}
      <LabelChip {scheme} id={label.id} />
    </h3>
    <p>
      {label.definition || 'The scheme gives no definition.'}
      <span class="quiet">{rules(label)}</span>
    </p>
    {#each label.examples as example, index (index)}<q dir="auto">{example}</q>{/each}
  </section>
{/each}
{#each inUse(scheme.link_types) as type (type.id)}
  <section>
    <h3>{type.name}</h3>
    <p>{type.definition || 'The scheme gives no definition.'}</p>
  </section>
{/each}

<style>
  section {
    display: grid;
    gap: var(--space-1);
    padding: var(--space-3) 0;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  q {
    color: var(--ink-quiet);
    font: 0.9375rem / 1.3 var(--font-prose);
  }
</style>
