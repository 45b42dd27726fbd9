<script lang="ts">
  import CommandButton from '../services/CommandButton.svelte';
  import { useNavigation, useProject } from '../services/context';
  import { stepOf, STEPS } from './tour';

  const project = useProject();
  const navigation = useNavigation();
  const step = $derived(stepOf(project, navigation.screen));
  const names = Object.keys(STEPS);
</script>

{#if step}
  <section aria-label="Tour" data-tour={step}>
    <b>Tour, {names.indexOf(step) + 1} of {names.length}</b>
    <p role="status">{STEPS[step].text}</p>
    {#each STEPS[step].tries as [id, caption] (id)}
      <CommandButton {id} {caption} look="raised" />
    {/each}
    <button class="button plain" onclick={() => project.endTour()}>End the tour</button>
  </section>
{/if}

<style>
  section {
    display: flex;
    flex: none;
    gap: var(--space-3);
    align-items: center;
    min-height: 3.5rem;
    padding: var(--space-1) var(--space-2) var(--space-1) var(--space-4);
    border-top: 1px solid var(--accent);
    background: var(--accent-wash);
  }

  b {
    flex: none;
    color: var(--accent);
  }

  p {
    flex: 1;
  }
</style>
