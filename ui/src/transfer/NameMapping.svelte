<!-- The file's names for labels and link types, where they are not the scheme's. -->
<script lang="ts">
  import type { Preview, Scheme } from '../api/types';
  import type { ImportState } from './import.svelte';

  const { form, preview, scheme }: { form: ImportState; preview: Preview; scheme: Scheme } =
    $props();
  const { extend_scheme: extending } = $derived(form.options);
  const mayBeUnknown = $derived(
    form.names.some(({ match }) => match === null) ||
      (!preview.complete && preview.labels.length > 0),
  );
</script>

{#if form.names.length > 0 || mayBeUnknown}
  <section class="stack">
    <h2>What do the file’s names mean?</h2>
    {#each form.names as foreign (`${foreign.kind} ${foreign.name}`)}
      {const { kind, name, match } = $derived(foreign)}
      {const meaning = $derived(form.meaningOf(foreign))}
      {const noun = $derived(kind === 'labels' ? 'label' : 'link type')}
      <label class={['field-row', { open: meaning === null && !extending }]} data-name={name}>
        <bdi class="clipped" title={name}>{name}</bdi>
        <select
          value={meaning ?? ''}
          onchange={(event) => form.mapName(name, event.currentTarget.value)}
        >
          {#if match === null}
            <option value="">{extending ? `A new ${noun}` : `Choose a ${noun}…`}</option>
          {/if}
          {#each scheme[kind] as entry (entry.id)}
            {#if !entry.retired || entry.id === match}
              <option value={entry.id}>{entry.name}</option>
            {/if}
          {/each}
        </select>
      </label>
    {/each}
    {#if mayBeUnknown}
      <label class="cluster">
        <input
          type="checkbox"
          id="extend-scheme"
          checked={extending}
          onchange={(event) =>
            (form.options = { ...form.options, extend_scheme: event.currentTarget.checked })}
        />
        Add unknown names to the scheme
      </label>
    {/if}
  </section>
{/if}

<style>
  label {
    font-size: var(--text-s);
  }

  .open bdi {
    color: var(--warning);
    font-weight: 600;
  }
</style>
