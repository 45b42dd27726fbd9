<script lang="ts">
  import type { Team } from '../../api/types';
  import Section from '../../parts/Section.svelte';
  import { counted, fileName, sentence } from '../../parts/wording';
  import WorkloadBar from '../../parts/WorkloadBar.svelte';
  import CommandButton from '../../services/CommandButton.svelte';
  import type { LeadState } from '../state/lead.svelte';
  import { writePacket } from './exchange';
  import UnsavedSetUp from './UnsavedSetUp.svelte';

  const { lead, team }: { lead: LeadState; team: Team } = $props();
  const members = $derived(team.members.filter((m) => !m.excluded && m.progress.assigned > 0));
</script>

<div class="section-grid">
  <Section
    title="Send out"
    about="A packet is one annotator’s share, with the scheme and guidelines, and nobody else’s labels. Send it by mail or a shared folder. A newer one updates theirs, and keeps their work."
  >
    {#if members.length === 0}
      <p>Nobody has a share yet.</p>
      <div><CommandButton id="tab:sharing" caption="Share out reviews" look="raised" /></div>
    {:else}
      <UnsavedSetUp {lead} what="A packet" />
      <div><CommandButton id="write-packets" caption="Write all packets…" look="primary" /></div>
      <ul>
        {#each members as { name, progress } (name)}
          {const written = $derived(lead.written.findLast(({ annotator }) => annotator === name))}
          <li class="member">
            <bdi class="clipped">{name}</bdi>
            <WorkloadBar {progress} />
            <button
              class="button plain"
              aria-label="Write {name}’s packet"
              onclick={() => lead.submit(() => writePacket(lead, name))}
            >
              Write…
            </button>
            {#if written}
              <small class="quiet" data-written>
                ✓ {counted(written.reviews, 'review')} in <bdi>{written.path}</bdi>
              </small>
            {/if}
          </li>
        {/each}
      </ul>
    {/if}
  </Section>

  <Section
    title="Merge returned packets"
    about="Choose the files that annotators sent back, or drop them here, as many as you like. Merging only adds work, so you can merge in any order, merge an old packet, or merge the same one twice."
  >
    <div><CommandButton id="merge-packets" caption="Merge packets…" look="primary" /></div>
    <ul aria-live="polite" data-arrivals>
      {#each lead.arrivals as arrival (arrival)}
        <li class={{ refused: arrival.failure }}>
          <h3>{arrival.failure ? '✕ Refused' : '✓ Merged'} <bdi>{fileName(arrival.path)}</bdi></h3>
          <p class="quiet">{sentence(arrival.summary)}</p>
        </li>
      {/each}
    </ul>
  </Section>
</div>

<style>
  li {
    padding: var(--space-2) 0;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  .member {
    display: grid;
    grid-template-columns: 6.5rem 1fr auto;
    gap: 0 var(--space-1);
    align-items: center;
  }

  small {
    grid-column: 1 / -1;
  }

  .refused h3 {
    color: var(--danger);
  }
</style>
