<script lang="ts">
  import type { ProjectView } from '../../api/types';
  import { useHub } from '../../hub/state.svelte';
  import Section from '../../parts/Section.svelte';
  import GuidelinesText from '../../review/GuidelinesText.svelte';
  import { inUse } from '../../review/scheme';
  import { useStatus } from '../../services/context';
  import type { LeadState } from '../state/lead.svelte';
  import SaveBar from './SaveBar.svelte';

  const { project, lead }: { project: ProjectView; lead: LeadState } = $props();
  const status = useStatus();
  const hub = useHub();
  const { scheme, guidelines: versions } = $derived(project);
  const draft = $derived(lead.guidelines);
  const next = $derived(versions.length + 1);

  function addExample() {
    draft.value.examples.push({ text: '', label: inUse(scheme.labels)[0]?.id ?? '', why: '' });
  }

  async function save() {
    const { text, examples } = $state.snapshot(draft.value);
    const guidelines = { text, examples: examples.filter(({ text, why }) => (text + why).trim()) };
    const saved = await lead.save('set_guidelines', { guidelines });
    draft.reset();
    status.show(`Saved version ${saved}. Annotators get it ${hub.delivery}.`);
  }
</script>

<div class="page">
  <div class="section-grid">
    <Section title="Write version {next}" about="Annotators read it beside the definitions.">
      <textarea
        id="guidelines"
        rows="9"
        dir="auto"
        aria-label="Guidelines"
        placeholder="How to decide the cases that the definitions leave open"
        bind:value={draft.value.text}></textarea>
      {#each draft.value.examples as example, index (example)}
        <fieldset aria-label="Example {index + 1}">
          <input
            type="text"
            dir="auto"
            aria-label="Clause"
            placeholder="A clause"
            bind:value={example.text}
          />
          <select aria-label="Label" bind:value={example.label}>
            {#each scheme.labels.filter(({ id, retired }) => !retired || id === example.label) as { id, name } (id)}
              <option value={id}>{name}</option>
            {/each}
          </select>
          <input
            type="text"
            dir="auto"
            aria-label="Why"
            placeholder="Why it has that label"
            bind:value={example.why}
          />
          <button class="button plain" onclick={() => draft.value.examples.splice(index, 1)}>
            Remove
          </button>
        </fieldset>
      {/each}
      <div>
        <button class="button" id="add-example" onclick={addExample}>Add an example</button>
      </div>
    </Section>

    <Section title="Saved versions" about="A version never changes. Each round records its own.">
      <div>
        {#each versions.toReversed() as { id, number, guidelines }, index (id)}
          <details open={index === 0}>
            <summary>Version {number}{index === 0 ? ', the newest' : ''}</summary>
            <GuidelinesText {guidelines} {scheme} />
          </details>
        {:else}
          <p class="quiet">None yet.</p>
        {/each}
      </div>
    </Section>
  </div>
</div>
<SaveBar
  {draft}
  about="A stage follows the newest version, unless you pin it to one under Stages."
  caption="Save as version {next}"
  save={() => lead.submit(save)}
/>

<style>
  .page {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }

  fieldset {
    display: grid;
    grid-template-columns: 1fr 10rem;
    gap: var(--space-1) var(--space-2);
    align-items: center;
  }

  fieldset button {
    justify-self: end;
  }

  details {
    padding: var(--space-2) 0;
    border-top: 1px solid var(--line);
  }

  summary {
    font-weight: 500;
  }

  details[open] summary {
    margin-bottom: var(--space-2);
  }
</style>
