<!-- One review with everyone's rounds, over whichever tab led to it. -->
<script lang="ts">
  import type { Inspection, Scheme } from '../../api/types';
  import Field from '../../parts/Field.svelte';
  import { takeFocus } from '../../parts/focus';
  import { sentence } from '../../parts/wording';
  import { columnsOf } from '../../review/columns';
  import SideBySide from '../../review/SideBySide.svelte';
  import CommandButton from '../../services/CommandButton.svelte';
  import { useLead } from '../state/lead.svelte';
  import ReturnForm from './ReturnForm.svelte';

  const { inspection, scheme }: { inspection: Inspection; scheme: Scheme } = $props();
  const lead = useLead();
  const { review, id, text, clauses, excluded } = $derived(inspection);
  const explanation = $derived(lead.explanation);
  const columns = $derived(columnsOf(inspection.rounds));
  const hasGold = $derived(columns.some(({ isGold }) => isGold));
  const people = $derived(columns.filter(({ kind }) => kind === 'annotation'));
  const finishers = $derived(people.filter(({ isAside }) => !isAside).map(({ title }) => title));
  const remarks = $derived(
    people.flatMap(({ title, detail, notes, override_reason }) => {
      const note = notes.find(({ clause }) => clause === null);
      const words = [
        note?.flagged && '⚑ Flagged.',
        note?.text,
        override_reason && `Finished despite a rule: ${override_reason}`,
      ].filter(Boolean);
      return words.length > 0 ? [{ who: `${title}, ${detail}`, what: words.join(' ') }] : [];
    }),
  );
  const conflicts = $derived(
    columns.flatMap(({ title, isGold, conflicts }) =>
      conflicts.map(({ clause, message }) => {
        const place = clause === null ? title : `${title}, clause ${clause + 1}`;
        const step = isGold
          ? 'Correct gold there to settle it.'
          : 'Return the review, for them to decide again.';
        return `${place}: ${sentence(message)} ${step}`;
      }),
    ),
  );
  const breaches = $derived(
    inspection.breaches.map(
      ({ clause, message }) =>
        `Gold is unfinished, since clause ${clause + 1} breaks a rule. ${message}`,
    ),
  );
  const correct = (clause: number) => lead.submit(() => lead.correct(clause));
  let returning = $state(false);

  async function setExcluded(excluded: boolean) {
    await lead.save('exclude_reviews', { reviews: [review], excluded });
    await lead.inspect(review, lead.inspectedClause);
  }
</script>

<section aria-label="Review {id}" data-inspection={id}>
  <header>
    <CommandButton id="close-inspection" caption="Back" />
    <h2 class="clipped">Review <bdi>{id}</bdi></h2>
    {#if excluded}<span class="excluded">Excluded</span>{/if}
    <span class="quiet clipped">
      {#if columns.length === 0}Nobody has labelled it yet.{:else}≠ marks a disagreement.{/if}
      {#if hasGold}Shaded answers differ from gold. Point at a clause to correct it.{/if}
    </span>
    <span class="spacer"></span>
    <button
      class="button"
      disabled={excluded || people.length === 0}
      onclick={() => (returning = true)}
    >
      Return for another round…
    </button>
    <button class="button" onclick={() => lead.submit(() => setExcluded(!excluded))}>
      {excluded ? 'Restore' : 'Exclude'}
    </button>
  </header>
  {#each [...conflicts, ...breaches.slice(0, 3)] as problem, index (index)}<p
      class="callout conflict"
    >
      {problem}
    </p>{/each}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (what scrolls must be reachable by key) -->
  <div class="scroller" tabindex="0" {@attach takeFocus}>
    <SideBySide
      {scheme}
      {text}
      {clauses}
      {columns}
      focus={lead.inspectedClause}
      correct={excluded ? undefined : correct}
    />
    <ul>
      {#each remarks as { who, what }, index (index)}
        <li><bdi class="quiet">{who}:</bdi> <bdi>{what}</bdi></li>
      {/each}
    </ul>
  </div>
  {#if returning && !excluded}
    <ReturnForm {lead} reviews={[review]} {finishers} close={() => (returning = false)} />
  {:else if hasGold && !excluded}
    <div class="explanation">
      <Field name="Gold’s explanation, for newcomers who get this review as practice from now on">
        <textarea id="explanation" rows="2" dir="auto" bind:value={explanation.value}></textarea>
      </Field>
      <button
        class="button"
        disabled={!explanation.changed}
        onclick={() => lead.submit(() => lead.saveExplanation())}
      >
        Save
      </button>
    </div>
  {/if}
</section>

<style>
  .conflict {
    border-radius: 0;
    font-size: var(--text-s);
  }

  section {
    position: absolute;
    inset: 0;
    display: flex;
    flex-direction: column;
    background: var(--page);
  }

  header {
    display: flex;
    gap: var(--space-3);
    align-items: center;
    padding: var(--space-2) var(--space-4) var(--space-2) var(--space-2);
    font-size: var(--text-s);
  }

  .excluded {
    color: var(--warning);
    font-weight: 600;
  }

  .scroller {
    flex: 1;
    margin-left: var(--space-2);
    overflow: auto;
    outline: 0;
  }

  ul {
    max-width: 48rem;
    margin: var(--space-3) auto;
    overflow-wrap: anywhere;
  }

  .explanation {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: var(--space-2);
    align-items: end;
    padding: var(--space-2) var(--space-4) var(--space-3);
    border-top: 1px solid var(--line);
    background: var(--chrome);
  }
</style>
