<!-- The file's names for labels and link types, where they are not the scheme's. -->
<script lang="ts">
  import type { Preview, Scheme } from '../api/types';
  import type { ImportState } from './import.svelte';

  const { form, preview, scheme }: { form: ImportState; preview: Preview; scheme: Scheme } =
    $props();

  function strangers(names: string[], known: { id: string; name: string }[]) {
    return names
      .filter((name) => !known.some(({ id }) => id === name))
      .map((name) => ({ name, known }));
  }

  const unknown = $derived([
    ...strangers(preview.labels, scheme.labels),
    ...strangers(preview.link_types, scheme.link_types),
  ]);
  const mapped = $derived(new Map(Object.entries(form.options.names)));
</script>

{#if unknown.length > 0 || (!preview.complete && preview.labels.length > 0)}
  <section class="stack">
    <h2>The file’s labels and link types</h2>
    {#each unknown as { name, known }, index (index)}
      <label class="name">
        <bdi class="clipped" title={name}>{name}</bdi>
        <select
          value={mapped.get(name) ?? ''}
          onchange={(event) => form.mapName(name, event.currentTarget.value)}
        >
          <option value="">Match by spelling</option>
          {#each known as { id, name } (id)}<option value={id}>{name}</option>{/each}
        </select>
      </label>
    {/each}
    <label class="choice">
      <input
        type="checkbox"
        checked={form.options.extend_scheme}
        onchange={(event) =>
          (form.options = { ...form.options, extend_scheme: event.currentTarget.checked })}
      />
      Add new names to the scheme
      <small>Otherwise a name that matches nothing stops the import.</small>
    </label>
  </section>
{/if}

<style>
  .name {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 10.5rem;
    gap: var(--space-2);
    align-items: center;
  }
</style>
