<script lang="ts">
  import type { Allotment, Team } from '../../api/types';
  import { useHub } from '../../hub/state.svelte';
  import Section from '../../parts/Section.svelte';
  import { counted, number } from '../../parts/wording';
  import { useBackend, useCommands } from '../../services/context';
  import { useLeadRead, type LeadState } from '../state/lead.svelte';
  import MemberRow from './MemberRow.svelte';
  import PlanForm from './PlanForm.svelte';
  import UndoButton from './UndoButton.svelte';

  const { lead, team }: { lead: LeadState; team: Team } = $props();
  const commands = useCommands();
  const hub = useHub();
  const backend = useBackend();
  const draws = useLeadRead(() => backend.call('draws', {}));
  let result = $state.raw<{ verb: string; allotment: Allotment } | null>(null);

  const report = (verb: string) => (allotment: Allotment) => (result = { verb, allotment });
</script>

<div class="section-grid">
  <Section
    title="Share out reviews"
    about="Everyone gets a similar number of reviews, and each pair shares a similar number."
  >
    <PlanForm {team} done={report('Shared out')} />
  </Section>

  <div class="sections">
    {#if result}
      {const { reviews, blind, shares, draw, groups, messages } = $derived(result.allotment)}
      {const given = $derived(shares.filter(([, count]) => count > 0))}
      {#key result}
        <div
          class="result stack"
          role="status"
          data-allotment
          {@attach (box: HTMLElement) => box.scrollIntoView({ block: 'nearest' })}
        >
          {#if given.length === 0}
            <h2>No review was assigned</h2>
            {#if messages.length === 0}<p>Every review already has its annotators.</p>{/if}
          {:else}
            <h2>
              {result.verb}
              {counted(reviews, 'review')}{blind ? `, ${number(blind)} blind` : ''}
            </h2>
            <ul class="cluster">
              {#each given as [name, count] (name)}
                <li><bdi>{name}</bdi> <b>+{number(count)}</b></li>
              {/each}
            </ul>
            {#if draw}<p class="small">{draw}</p>{/if}
            {#if groups.length > 0}
              <ul class="cluster small groups" aria-label="Groups">
                {#each groups as [name, count], index (index)}
                  <li><bdi>{name}</bdi> <b>{number(count)}</b></li>
                {/each}
              </ul>
            {/if}
          {/if}
          {#each messages as message, index (index)}<p class="callout">{message}</p>{/each}
          {#if given.length > 0 && !hub.status}
            <div>
              <button class="button primary" onclick={() => commands.run('tab:packets')}>
                Go on to the packets
              </button>
            </div>
          {/if}
        </div>
      {/key}
    {/if}
    <div><UndoButton {lead} done={() => (result = null)} /></div>
    <Section
      title="The team"
      about="Excluded work stays in the file, and counts in no figure, gold, export or model."
    >
      <ul>
        {#each team.members as member (member.name)}
          <MemberRow {lead} {team} {member} done={report('Reassigned')} />
        {/each}
      </ul>
    </Section>
    {#if draws.value?.length}
      <Section title="How the reviews were chosen" about="The card of an export says the same.">
        <ul class="stack small" data-draws>
          {#each draws.value as draw, index (index)}<li>{draw}</li>{/each}
        </ul>
      </Section>
    {/if}
  </div>
</div>

<style>
  .result {
    padding: var(--space-4);
    border-radius: var(--radius-l);
    background: var(--accent-wash);
  }

  .groups {
    max-height: 6rem;
    overflow-y: auto;
    row-gap: 0;
  }

  .result ul {
    column-gap: var(--space-4);
  }
</style>
