<!-- Whose packet this is, and how work comes and goes. -->
<script lang="ts">
  import type { ProjectView } from '../api/types';
  import CommandButton from '../services/CommandButton.svelte';

  const { project }: { project: ProjectView } = $props();
  const { counts } = $derived(project);
  const isDone = $derived(counts.all > 0 && counts.new + counts.draft === 0);
</script>

<section class={['file-bar', { done: isDone }]} aria-label="Your packet" data-packet>
  <div>
    <p>
      <b>{isDone ? 'All done. Thank you!' : `This is ${project.annotator}’s packet.`}</b>
      To hand in your work, close the project and send this file to your lead{isDone
        ? ':'
        : ', as often as you like:'}
    </p>
    <p class="quiet"><bdi>{project.path}</bdi></p>
  </div>
  <CommandButton id="hub" caption="Use an invitation…" />
  <CommandButton id="update-packet" caption="Update from a newer packet…" look="raised" />
</section>

<style>
  .done {
    background: var(--accent-wash);
  }
</style>
