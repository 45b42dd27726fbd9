<script lang="ts">
  import { onDestroy } from 'svelte';
  import type { Stage, Team } from '../../api/types';
  import AddName from '../../parts/AddName.svelte';
  import Section from '../../parts/Section.svelte';
  import WorkloadBar from '../../parts/WorkloadBar.svelte';
  import { useActions } from '../../services/context';
  import type { LeadState } from '../state/lead.svelte';

  const { lead, team }: { lead: LeadState; team: Team } = $props();
  const actions = useActions();
  const blank: Stage = { id: '', name: '', guidelines: null, cuts_locked: false };

  /** A change applies to the stage as it is when it runs, so it undoes no earlier one. */
  function set(id: string, change: Partial<Stage>, field?: HTMLInputElement) {
    actions.act(async () => {
      const known = lead.team.value?.stages.find(({ stage }) => stage.id === id)?.stage ?? blank;
      try {
        await lead.save('set_stage', { stage: { ...known, ...change } });
      } catch (refusal) {
        if (field) field.value = known.name;
        throw refusal;
      }
      await lead.team.load();
    });
  }

  let typed: { id: string; field: HTMLInputElement } | null = null;

  function rename() {
    if (typed) set(typed.id, { name: typed.field.value }, typed.field);
    typed = null;
  }

  // A change of tab leaves the focus in the field, so no change event would come.
  onDestroy(rename);
</script>

<div class="section-grid">
  <Section
    title="Stages"
    about="A stage is a phase of the work, such as a pilot. Agreement is shown for each, so you see whether new guidelines helped. With locked cuts, annotators can’t split or merge clauses. Changes are saved as you make them."
    wide
  >
    <ul>
      {#each team.stages as { stage, progress } (stage.id)}
        <li class="list-row">
          <input
            type="text"
            dir="auto"
            aria-label="Name"
            value={stage.name}
            oninput={({ currentTarget }) => (typed = { id: stage.id, field: currentTarget })}
            onchange={rename}
          />
          <select
            aria-label="Guidelines"
            value={stage.guidelines ?? ''}
            onchange={({ currentTarget }) =>
              set(stage.id, { guidelines: currentTarget.value || null })}
          >
            <option value="">The newest guidelines</option>
            {#each team.guidelines as { id, number } (id)}
              <option value={id}>Guidelines, version {number}</option>
            {/each}
          </select>
          <label class="cluster">
            <input
              type="checkbox"
              checked={stage.cuts_locked}
              onchange={({ currentTarget }) =>
                set(stage.id, { cuts_locked: currentTarget.checked })}
            />
            Lock the cuts
          </label>
          <WorkloadBar {progress} />
        </li>
      {/each}
    </ul>
    <AddName id="new-stage" hint="New stage" add={(name: string) => set('', { name })} />
  </Section>
</div>

<style>
  li {
    grid-template-columns: minmax(8rem, 16rem) 13rem auto minmax(12rem, 1fr);
  }
</style>
