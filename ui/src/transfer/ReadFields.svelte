<!-- Which reviews to take, and the options that detection usually gets right. -->
<script lang="ts">
  import type { ReadOptions } from '../api/types';
  import { formatName, READABLE } from './formats';
  import type { ImportState } from './import.svelte';

  const { form }: { form: ImportState } = $props();
  const { preview } = $derived(form);
  const read = $derived(form.options.read);

  type Choice = 'format' | 'sheet' | 'id_column' | 'divide' | 'encoding';
  type Count = 'header_row' | 'sample' | 'seed' | 'min_words' | 'max_words';

  const ENCODINGS = [
    'utf-8',
    'utf-16le',
    'utf-16be',
    'windows-1252',
    'windows-1250',
    'windows-1251',
    'windows-1253',
    'windows-1254',
    'windows-1255',
    'windows-1256',
    'windows-1257',
    'macintosh',
    'gbk',
    'big5',
    'shift_jis',
    'euc-kr',
  ];
  const DIVIDES: [NonNullable<ReadOptions['divide']>, string][] = [
    ['lines', 'A line'],
    ['paragraphs', 'A paragraph'],
    ['whole', 'A file'],
  ];
  const plain = (values: string[]) => values.map((value): [string, string] => [value, value]);

  function detected(option: Choice | Count, found: string | number | null | undefined) {
    return read[option] === null && found != null ? `Found: ${found}` : 'Detect';
  }

  /** As it is typed: a click on “Import” leaves the focus here, so no change event would come. */
  function setCount(option: Count, field: HTMLInputElement) {
    if (!field.reportValidity()) return;
    const blank = option === 'seed' ? 0 : null;
    form.setRead({ [option]: field.value === '' ? blank : field.valueAsNumber });
  }
</script>

{#snippet choice(option: Choice, name: string, blank: string, values: [string, string][])}
  <label class="field-row small">
    {name}
    <select
      value={read[option] ?? ''}
      onchange={(event) => form.setRead({ [option]: event.currentTarget.value || null })}
    >
      <option value="">{blank}</option>
      {#each values as [value, caption], index (index)}<option {value}>{caption}</option>{/each}
    </select>
  </label>
{/snippet}

{#snippet count(option: Count, name: string, placeholder: string, min: number)}
  <label class="field-row small">
    {name}
    <input
      type="number"
      name={option}
      {min}
      max={2 ** 32 - 1}
      {placeholder}
      value={option === 'seed' ? read.seed || null : read[option]}
      oninput={(event) => setCount(option, event.currentTarget)}
    />
  </label>
{/snippet}

<section class="stack">
  <h2>Which reviews?</h2>
  {#if preview && preview.sheets.length > 1}
    {@render choice('sheet', 'Sheet', 'All', plain(preview.sheets))}
  {/if}
  {#if preview?.divide}
    {const found = $derived(DIVIDES.find(([divide]) => divide === preview.divide)?.[1])}
    {@render choice('divide', 'A review is', detected('divide', found?.toLowerCase()), DIVIDES)}
  {/if}
  {@render count('min_words', 'Fewest words', 'Any', 0)}
  {@render count('max_words', 'Most words', 'Any', 1)}
  {@render count('sample', 'Random sample', 'All reviews', 1)}
  {#if read.sample !== null}
    {@render count('seed', 'Seed', '0', 0)}
    <p class="quiet small">The same seed draws the same sample. The preview does not draw it.</p>
  {/if}
  <label class="cluster small">
    <input
      type="checkbox"
      checked={read.drop_repeats}
      onchange={(event) => form.setRead({ drop_repeats: event.currentTarget.checked })}
    />
    Leave out repeated texts
  </label>
</section>

<details>
  <summary>More options</summary>
  <div class="stack">
    {@render choice(
      'format',
      'Format',
      detected('format', preview && formatName(preview.format)),
      READABLE,
    )}
    {@render choice(
      'encoding',
      'Encoding',
      detected('encoding', preview?.encoding),
      plain(ENCODINGS),
    )}
    {#if preview?.columns.length}
      {@render choice('id_column', 'Id column', 'Detect', plain(preview.columns))}
      {@render count(
        'header_row',
        'Header row, or 0',
        detected('header_row', preview.header_row ?? 'none'),
        0,
      )}
    {/if}
  </div>
</details>

<style>
  summary {
    font-weight: 600;
  }

  div {
    margin-top: var(--space-3);
  }
</style>
