<script lang="ts">
  import Field from '../../parts/Field.svelte';
  import Section from '../../parts/Section.svelte';
  import { useStatus } from '../../services/context';
  import { useLead } from '../state/lead.svelte';

  const { licences }: { licences: string[] } = $props();
  const lead = useLead();
  const status = useStatus();
  const card = $derived(lead.card.value);

  async function save() {
    await lead.saveCard();
    status.show('Saved the card.');
  }
</script>

<Section
  title="1. The card"
  about="It goes out with every export. Clausa adds the version, the sampling, the guidelines, changes to the scheme, agreement, and how gold was reached."
>
  <Field name="Title"><input type="text" name="title" dir="auto" bind:value={card.title} /></Field>
  <Field
    name="Authors"
    hint="One a line: Given Family, or Family, Given, or {'{An Organisation}'}."
  >
    <textarea
      name="authors"
      rows="2"
      dir="auto"
      bind:value={
        () => card.authors.join('\n'), (text) => (card.authors = text ? text.split('\n') : [])
      }></textarea>
  </Field>
  <Field name="Licence" hint="Choose one, or give the terms in words.">
    <input type="text" name="licence" dir="auto" list="licences" bind:value={card.licence} />
    <datalist id="licences">
      {#each licences as id (id)}<option value={id}></option>{/each}
    </datalist>
  </Field>
  <Field name="Source of the reviews">
    <textarea name="source" rows="2" dir="auto" bind:value={card.source}></textarea>
  </Field>
  <Field name="Description" hint="Your own paragraphs, in Markdown.">
    <textarea name="description" rows="4" dir="auto" bind:value={card.description}></textarea>
  </Field>
  <Field name="Citation" hint="BibTeX or words. Left blank, a release makes its own entry.">
    <textarea name="citation" rows="2" dir="auto" bind:value={card.citation}></textarea>
  </Field>
  <div class={['cluster', { unsaved: lead.card.changed }]}>
    <button
      class="button"
      id="save-card"
      disabled={!lead.card.changed}
      onclick={() => lead.submit(save)}
    >
      Save the card
    </button>
    <button class="button plain" disabled={!lead.card.changed} onclick={() => lead.card.reset()}>
      Discard
    </button>
  </div>
</Section>

<style>
  .unsaved {
    position: sticky;
    bottom: 0;
    margin: calc(-1 * var(--space-2)) 0;
    padding: var(--space-2) 0;
    background: var(--page);
  }
</style>
