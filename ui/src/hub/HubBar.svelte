<!-- In place of a packet's advice on handing work in, which a hub does by itself. -->
<script lang="ts">
  import type { HubStatus, ProjectView } from '../api/types';
  import { sentence } from '../parts/wording';
  import CommandButton from '../services/CommandButton.svelte';

  const { project, status }: { project: ProjectView; status: HubStatus } = $props();
  const { counts } = $derived(project);

  const headline = $derived.by(() => {
    if (counts.all === 0) return 'Your lead has not given you any reviews yet.';
    if (counts.new + counts.draft === 0) return 'All done. Thank you!';
    return `This is ${project.annotator}’s share.`;
  });
  const advice = $derived.by(() => {
    if (status.state === 'offline') return 'Keep working: your work is sent once the hub is back.';
    if (status.problem?.code === 'password') return 'To sync, give your invitation again.';
    if (status.problem) return sentence(status.problem.message);
    return 'Your work reaches your lead by itself, and new reviews arrive here.';
  });
</script>

<section class={['file-bar', status.state]} aria-label="Your share" data-share>
  <p><b>{headline}</b> {advice}</p>
  {#if status.state === 'stopped'}<CommandButton id="hub" caption="Connect…" look="raised" />{/if}
</section>

<style>
  .stopped {
    background: var(--warning-wash);
  }
</style>
