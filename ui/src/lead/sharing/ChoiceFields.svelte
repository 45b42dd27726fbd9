<script lang="ts">
  import type { Comparison } from '../../api/types';
  import Choices from '../../parts/Choices.svelte';
  import Field from '../../parts/Field.svelte';
  import { describeChoice, type Choice } from './choice';
  import { useFields } from './fields';

  let { choice = $bindable() }: { choice: Choice } = $props();
  const fetched = useFields();
  const fields = $derived(fetched.value ?? []);
  const COMPARISONS: Record<Comparison, string> = {
    '=': 'is',
    '!=': 'is not',
    '>=': 'is at least',
    '>': 'is above',
    '<=': 'is at most',
    '<': 'is below',
  };

  function addCondition() {
    choice.conditions.push({ field: fields[0]?.name ?? '', comparison: '=', value: '' });
  }
</script>

{#snippet fieldOptions()}
  {#each fields as { name } (name)}<option value={name}>{name}</option>{/each}
{/snippet}

<details data-choice>
  <summary>{describeChoice(choice)}</summary>
  <div class="stack">
    {#each choice.conditions as condition, index (condition)}
      <div class="condition" role="group" aria-label="Condition {index + 1}">
        <select aria-label="Field" bind:value={condition.field}>{@render fieldOptions()}</select>
        <select aria-label="Comparison" bind:value={condition.comparison}>
          {#each Object.entries(COMPARISONS) as [sign, name] (sign)}
            <option value={sign}>{name}</option>
          {/each}
        </select>
        <input
          type="text"
          dir="auto"
          aria-label="Value"
          placeholder="Blank"
          list="values-{index}"
          bind:value={condition.value}
        />
        <datalist id="values-{index}">
          {#each fields.find(({ name }) => name === condition.field)?.values ?? [] as value (value)}
            <option {value}></option>
          {/each}
        </datalist>
        <button
          class="button plain"
          type="button"
          onclick={() => choice.conditions.splice(index, 1)}
        >
          Remove
        </button>
      </div>
    {/each}
    {#if fields.length > 0}
      <div class="cluster">
        <button class="button" type="button" id="add-condition" onclick={addCondition}>
          Add a condition
        </button>
        <small class="quiet">All must hold. Several “is” on one field mean any of them.</small>
      </div>
    {/if}
    <div class="pair">
      <Field name="Fewest words">
        <input type="number" name="min-words" min="0" bind:value={choice.min_words} />
      </Field>
      <Field name="Most words">
        <input type="number" name="max-words" min="0" bind:value={choice.max_words} />
      </Field>
    </div>
    {#if fields.length > 0}
      <span class="small">Stratify by</span>
      <Choices
        name="Stratify by"
        options={fields.map(({ name }) => ({ id: name, name }))}
        bind:chosen={choice.strata}
      />
    {/if}
    {#if choice.strata.length > 0}
      <label class="cluster small">
        <input type="checkbox" name="equal" bind:checked={choice.equal} />
        Draw equally many from each group, not in proportion to its size
      </label>
    {/if}
    <div class="pair">
      <Field name="Only these ids">
        <textarea name="ids" rows="2" placeholder="One a line" bind:value={choice.ids}></textarea>
      </Field>
      <Field name="They are">
        <select name="id-field" bind:value={choice.id_field}>
          <option value={null}>The reviews’ own ids</option>
          {@render fieldOptions()}
        </select>
      </Field>
    </div>
    <label class="cluster small">
      <input type="checkbox" name="only-new" bind:checked={choice.only_new} />
      Pass over reviews that were shared out before, even if they have too few annotators
    </label>
  </div>
</details>

<style>
  details {
    grid-column: 1 / -1;
  }

  summary,
  span {
    font-size: var(--text-s);
    font-weight: 500;
  }

  .stack {
    margin-top: var(--space-2);
    padding: var(--space-3);
    border-radius: var(--radius);
    background: var(--chrome);
  }

  .condition {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto minmax(0, 1fr) auto;
    gap: var(--space-2);
  }

  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: var(--space-4);
  }
</style>
