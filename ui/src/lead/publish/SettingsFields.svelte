<script lang="ts">
  import type { ReleaseSettings } from '../../api/types';
  import Choices from '../../parts/Choices.svelte';
  import Field from '../../parts/Field.svelte';
  import { useFields } from '../sharing/fields';

  let { settings = $bindable() }: { settings: ReleaseSettings } = $props();
  const fields = useFields();
  const names = $derived(fields.value?.map(({ name }) => name) ?? []);
  const { splits, gold_only, named, without_fields } = $derived(settings);
  const summary = $derived([
    gold_only ? 'Gold alone' : 'Gold and finished rounds',
    named ? 'with names and notes' : 'with pseudonyms',
    `split ${splits.shares.join(':')}${splits.by ? ` by ${splits.by}` : ''}`,
    ...(without_fields.length > 0 ? [`without ${without_fields.join(' or ')}`] : []),
  ]);
</script>

<details class="small" data-settings>
  <summary>{summary.join(', ')}</summary>
  <div class="stack">
    <label class="cluster">
      <input type="checkbox" name="gold-only" bind:checked={settings.gold_only} />
      Gold alone, without the annotators’ rounds
    </label>
    <label class="cluster">
      <input type="checkbox" name="named" bind:checked={settings.named} />
      The annotators’ names and notes, in place of pseudonyms
    </label>
    <div class="splits">
      {#each ['Train', 'Dev', 'Test'] as name, side (name)}
        <Field {name}>
          <input
            type="number"
            name={name.toLowerCase()}
            min="0"
            step="any"
            placeholder="0"
            defaultValue={splits.shares[side]}
            oninput={({ currentTarget }) => (splits.shares[side] = Number(currentTarget.value))}
          />
        </Field>
      {/each}
      <Field name="Seed">
        <input
          type="number"
          name="seed"
          min="0"
          max={2 ** 32 - 1}
          defaultValue={splits.seed}
          oninput={({ currentTarget: field }) => {
            if (field.reportValidity()) splits.seed = Number(field.value);
          }}
        />
      </Field>
      <Field name="Keep together by">
        <select name="by" bind:value={splits.by}>
          <option value={null}>Nothing</option>
          {#each new Set([...names, splits.by ?? []].flat()) as name (name)}
            <option value={name}>{name}</option>
          {/each}
        </select>
      </Field>
    </div>
    {#if names.length + without_fields.length > 0}
      <p>Leave out these fields of the metadata:</p>
      <Choices
        name="Fields to leave out"
        options={[...new Set([...names, ...without_fields])].map((name) => ({ id: name, name }))}
        bind:chosen={settings.without_fields}
      />
    {/if}
  </div>
</details>

<style>
  .stack {
    margin-top: var(--space-2);
  }

  .splits {
    display: grid;
    grid-template-columns: repeat(4, minmax(0, 1fr)) minmax(0, 2fr);
    gap: var(--space-2);
  }
</style>
