<script lang="ts">
  import type { AnnotationView } from '../api/types';

  const { view }: { view: AnnotationView } = $props();
</script>

<dl>
  <dt>Id</dt>
  <dd>{view.id}</dd>
  {#each Object.entries(view.meta) as [name, value] (name)}
    <dt dir="auto">{name}</dt>
    <dd dir="auto">{typeof value === 'string' ? value : JSON.stringify(value)}</dd>
  {/each}
</dl>

<style>
  dl {
    overflow-wrap: anywhere;
  }

  dt {
    margin-top: var(--space-3);
    color: var(--ink-quiet);
    font-size: var(--text-xs);
  }

  dd {
    white-space: pre-wrap;
  }
</style>
