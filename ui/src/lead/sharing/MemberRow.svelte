<script lang="ts">
  import type { Allotment, Member, Team } from '../../api/types';
  import AddName from '../../parts/AddName.svelte';
  import Choices from '../../parts/Choices.svelte';
  import { takeFocus } from '../../parts/focus';
  import { counted } from '../../parts/wording';
  import WorkloadBar from '../../parts/WorkloadBar.svelte';
  import { useStatus } from '../../services/context';
  import type { LeadState } from '../state/lead.svelte';

  interface Props {
    lead: LeadState;
    team: Team;
    member: Member;
    done: (allotment: Allotment) => void;
  }

  const { lead, team, member, done }: Props = $props();
  const status = useStatus();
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
    done(await lead.save('reassign', { from: name, to }));
    reassigning = false;
  }

  /** The name as it is being corrected. */
  let typed = $state<string | null>(null);

  function rename(event: Event) {
    event.preventDefault();
    const [annotator, corrected] = [name, typed?.trim() ?? name];
    lead.submit(async () => {
      if (corrected !== annotator) {
        await lead.save('rename_annotator', { annotator, name: corrected });
        status.show(`${annotator} is now ${corrected}.`);
      }
      typed = null;
    });
  }

  async function setExcluded(excluded: boolean) {
    await lead.save('exclude_annotator', { annotator: name, excluded });
    status.show(`${name}’s work ${excluded ? 'no longer counts' : 'counts again'}.`);
  }
</script>

<li data-member={name}>
  <div class="line">
    <bdi class={['clipped', { excluded }]} title={name}>{name}</bdi>
    <WorkloadBar {progress} />
    <button
      class="button plain"
      aria-expanded={typed !== null}
      onclick={() => (typed = typed === null ? name : null)}
    >
      Rename…
    </button>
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
  {#if typed !== null}
    <form class="opened cluster" onsubmit={rename}>
      <input type="text" dir="auto" aria-label="Name" bind:value={typed} {@attach takeFocus} />
      <button class="button primary" disabled={typed.trim() === ''}>Rename</button>
      <button class="button" type="button" onclick={() => (typed = null)}>Cancel</button>
    </form>
  {/if}
  {#if reassigning}
    <div class="opened stack">
      <p>Move {counted(unfinished, 'unfinished review')} from <bdi>{name}</bdi> to</p>
      <Choices
        name="To"
        options={candidates.map((name) => ({ id: name, name }))}
        bind:chosen={to}
      />
      <AddName id="successor-{name}" hint="Someone new" add={(name: string) => to.push(name)} />
      <p class="quiet">Merge or sync their latest work first. Their drafts are kept.</p>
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
    grid-template-columns: 6.5rem 1fr auto auto 4.25rem;
    gap: var(--space-1);
    align-items: center;
  }

  .excluded {
    color: var(--ink-quiet);
    text-decoration: line-through;
  }

  .opened {
    margin: var(--space-1) 0;
    padding: var(--space-3);
    border-radius: var(--radius);
    background: var(--chrome);
  }
</style>
