<script lang="ts">
  import type { Preview } from '../api/types';
  import type { ImportState } from './import.svelte';

  const { form, preview }: { form: ImportState; preview: Preview } = $props();
  const columns = $derived([...new Set([...preview.candidates, ...preview.columns])]);
  const asked = $derived(form.options.read.text_columns);
  const chosen = $derived(asked.length > 0 ? asked : preview.text_columns);

  function toggle(column: string, box: HTMLInputElement) {
    const next = box.checked ? [...chosen, column] : chosen.filter((other) => other !== column);
    // With none asked for, the detected column comes back, and its box must show that.
    if (next.length === 0 && asked.length === 0) box.checked = true;
    else form.setRead({ text_columns: preview.columns.filter((name) => next.includes(name)) });
  }
</script>

{#if columns.length > 0}
  <fieldset>
    <legend><h2>Which column holds the review?</h2></legend>
    <p class="quiet">Several are joined, each on its own line.</p>
    <div>
      {#each columns as column (column)}
        <label>
          <input
            type="checkbox"
            value={column}
            checked={chosen.includes(column)}
            onchange={(event) => toggle(column, event.currentTarget)}
          />
          <bdi class="clipped" title={column}>{column}</bdi>
        </label>
      {/each}
    </div>
  </fieldset>
{/if}

<style>
  p {
    margin-bottom: var(--space-2);
    font-size: var(--text-s);
  }

  div {
    max-height: 14rem;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
  }

  label {
    display: flex;
    gap: var(--space-2);
    align-items: center;
    padding: 0.3125rem var(--space-3);
  }

  label:has(:checked) {
    background: var(--accent-wash);
  }
</style>
