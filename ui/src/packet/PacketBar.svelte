<!-- Whose packet this is, and how work comes and goes. -->
<script lang="ts">
  import type { ProjectView } from '../api/types';
  import CommandButton from '../shell/CommandButton.svelte';

  const { project }: { project: ProjectView } = $props();
  const { counts } = $derived(project);
  const isDone = $derived(counts.all > 0 && counts.new + counts.draft === 0);
</script>

<section class={{ done: isDone }} aria-label="Your packet" data-packet>
  <div>
    <p>
      <b>{isDone ? 'All done. Thank you!' : `This is ${project.annotator}’s packet.`}</b>
      To hand in your work, close the project and send this file to your lead{isDone
        ? ':'
        : ', as often as you like:'}
    </p>
    <p class="quiet"><bdi>{project.path}</bdi> · Never save a newer packet over it.</p>
  </div>
  <CommandButton id="hub" caption="Use an invitation…" />
  <CommandButton id="update-packet" caption="Update from a newer packet…" look="raised" />
</section>

<style>
  section {
    display: flex;
    gap: var(--space-4);
    align-items: center;
    justify-content: space-between;
    padding: var(--space-2) var(--space-4);
    border-bottom: 1px solid var(--line);
    font-size: var(--text-s);
    overflow-wrap: anywhere;
  }

  .done {
    background: var(--accent-wash);
  }

  div {
    flex: 1;
  }

  b {
    font-weight: 600;
  }
</style>
