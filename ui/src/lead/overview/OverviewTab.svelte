<script lang="ts">
  import type { Team, Workload } from '../../api/types';
  import { useHub } from '../../hub/state.svelte';
  import Section from '../../parts/Section.svelte';
  import { number } from '../../parts/wording';
  import WorkloadBar from '../../parts/WorkloadBar.svelte';
  import { useCommands } from '../../services/context';
  import { adviceFor, totalWorkload } from './advice';

  const { team }: { team: Team } = $props();
  const commands = useCommands();
  const hub = useHub();
  const work = $derived(totalWorkload(team));
  const members = $derived(team.members.filter(({ progress }) => progress.assigned > 0));
  const totals = $derived([
    { name: 'Reviews', count: team.reviews, note: `${number(team.excluded)} more excluded` },
    {
      name: 'Shared out',
      count: team.reviews - team.unassigned,
      note: `${number(team.unassigned)} left`,
    },
    { name: 'Finished', count: work.finished, note: `of ${number(work.assigned)} assignments` },
    { name: 'With gold', count: team.with_gold, note: `of ${number(team.reviews)} reviews` },
  ]);
</script>

{#snippet row(name: string, progress: Workload, excluded = false)}
  <li class="progress list-row">
    <span class="clipped">
      <bdi>{name}</bdi>
      {#if excluded}<small class="quiet">excluded</small>{/if}
    </span>
    <WorkloadBar {progress} />
  </li>
{/snippet}

<div class="section-grid">
  <dl>
    {#each totals as { name, count, note } (name)}
      <div>
        <dt class="quiet">{name}</dt>
        <dd>
          <b>{number(count)}</b>
          {#if name !== 'Reviews' || team.excluded > 0}<small class="quiet">{note}</small>{/if}
        </dd>
      </div>
    {/each}
  </dl>

  <Section title="What to do next">
    <ol data-advice>
      {#each adviceFor(team, hub.status !== null) as { text, command, caption }, index (command)}
        <li class="advice list-row">
          <p>{text}</p>
          <button
            class={['button', { primary: index === 0 }]}
            onclick={() => commands.run(command)}
          >
            {caption}
          </button>
        </li>
      {:else}
        <li class="quiet">Every review is excluded. Restore some under Reviews.</li>
      {/each}
    </ol>
  </Section>

  <div class="sections">
    <Section title="By stage">
      <ul>
        {#each team.stages as { stage, progress } (stage.id)}
          {@render row(stage.name, progress)}
        {:else}
          <li class="quiet">No stages yet. Name one when you share out, such as “Pilot”.</li>
        {/each}
      </ul>
    </Section>
    <Section
      title="By person"
      about={members.length > 0 ? `As of the last ${hub.status ? 'sync' : 'merge'}.` : undefined}
    >
      <ul data-people>
        {#each members as { name, progress, excluded } (name)}
          {@render row(name, progress, excluded)}
        {:else}
          <li class="quiet">Nobody has a share yet.</li>
        {/each}
      </ul>
    </Section>
  </div>
</div>

<style>
  dl {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: repeat(4, 1fr);
    gap: var(--space-3);
  }

  dl div {
    padding: var(--space-3) var(--space-4);
    border-radius: var(--radius-l);
    background: var(--chrome);
  }

  b {
    margin-right: var(--space-1);
    font: 600 var(--text-l) / 1.25 var(--font-prose);
  }

  .advice {
    grid-template-columns: 1fr auto;
  }

  .progress {
    grid-template-columns: 8rem 1fr;
  }
</style>
