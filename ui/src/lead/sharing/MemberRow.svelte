<script lang="ts">
  import type { Allotment, Member, Team } from '../../api/types';
  import { counted } from '../../shell/wording';
  import { useWorkspace } from '../../shell/workspace.svelte';
  import AddName from '../../parts/AddName.svelte';
  import Choices from '../../parts/Choices.svelte';
  import type { LeadState } from '../state.svelte';
  import WorkloadBar from '../WorkloadBar.svelte';

  interface Props {
    lead: LeadState;
    team: Team;
    member: Member;
    done: (allotment: Allotment) => void;
  }

  const { lead, team, member, done }: Props = $props();
  const workspace = useWorkspace();
  const { name, excluded, progress } = $derived(member);
  const unfinished = $derived(progress.assigned - progress.finished);
  const colleagues = $derived(
    team.members.filter((other) => other.name !== name && !other.excluded),
  );

  let reassigning = $state(false);
  let to = $state<string[]>([]);
  const candidates = $derived([...new Set([...colleagues.map((other) => other.name), ...to])]);

  function startReassigning() {
    to = colleagues.filter((other) => other.progress.assigned > 0).map((other) => other.name);
    reassigning = !reassigning;
  }

  async function reassign() {
    done(await lead.save(workspace.backend.call('reassign', { from: name, to })));
    reassigning = false;
  }

  async function setExcluded(excluded: boolean) {
    await lead.save(workspace.backend.call('exclude_annotator', { annotator: name, excluded }));
    workspace.status.say(`${name}’s work ${excluded ? 'no longer counts' : 'counts again'}.`);
  }
</script>

<li data-member={name}>
  <div class="line">
    <bdi class={['clipped', { excluded }]} title={name}>{name}</bdi>
    <WorkloadBar {progress} />
    <button
      class="button plain"
      aria-expanded={reassigning}
      disabled={unfinished === 0}
      onclick={startReassigning}
    >
      Reassign…
    </button>
    <button class="button plain" onclick={() => lead.submit(() => setExcluded(!excluded))}>
      {excluded ? 'Restore' : 'Exclude'}
    </button>
  </div>
  {#if reassigning}
    <div class="reassign stack">
      <p>Move {counted(unfinished, 'unfinished review')} from <bdi>{name}</bdi> to</p>
      <Choices
        name="To"
        options={candidates.map((name) => ({ id: name, name }))}
        bind:chosen={to}
      />
      <AddName id="successor-{name}" hint="Someone new" add={(name: string) => to.push(name)} />
      <p class="quiet">Take in their latest work first. Their drafts are kept.</p>
      <div class="cluster">
        <button
          class="button primary"
          disabled={to.length === 0}
          onclick={() => lead.submit(reassign)}
        >
          Reassign
        </button>
        <button class="button" onclick={() => (reassigning = false)}>Cancel</button>
      </div>
    </div>
  {/if}
</li>

<style>
  li {
    padding: var(--space-1) 0;
    border-top: 1px solid var(--line);
  }

  .line {
    display: grid;
    grid-template-columns: 6.5rem 1fr auto 4.25rem;
    gap: var(--space-1);
    align-items: center;
  }

  .excluded {
    color: var(--ink-quiet);
    text-decoration: line-through;
  }

  .reassign {
    margin: var(--space-1) 0;
    padding: var(--space-3);
    border-radius: var(--radius);
    background: var(--chrome);
  }
</style>
