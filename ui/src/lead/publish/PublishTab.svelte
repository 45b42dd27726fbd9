<script lang="ts">
  import { untrack } from 'svelte';
  import type { ProjectView, Publication } from '../../api/types';
  import Await from '../../parts/Await.svelte';
  import { useActions, useBackend } from '../../services/context';
  import JobProgress from '../../services/JobProgress.svelte';
  import { useLead, useLeadRead } from '../state/lead.svelte';
  import CardForm from './CardForm.svelte';
  import NextRelease from './NextRelease.svelte';
  import Releases from './Releases.svelte';

  interface Props {
    project: ProjectView;
    inspect: (review: string) => void;
  }

  const { project, inspect }: Props = $props();
  const actions = useActions();
  const backend = useBackend();
  const lead = useLead();
  const publication = useLeadRead(() => backend.call('publication', {}));

  $effect(() => {
    const card = publication.value?.card;
    if (card) untrack(() => lead.card.follow(card));
  });
</script>

{#if actions.job.running}<JobProgress job={actions.job} title="Writing the tables" />{/if}
<!-- It stays mounted under the progress, to show the outcome. -->
<div class="page" hidden={actions.job.running}>
  <Await fetched={publication}>
    {#snippet children({ licences, releases, settings }: Publication)}
      <div class="section-grid">
        <CardForm {licences} />
        <div class="sections">
          {#key releases.length}<NextRelease usual={settings} {inspect} />{/key}
          <Releases {project} {releases} />
        </div>
      </div>
    {/snippet}
  </Await>
</div>

<style>
  .page:not([hidden]) {
    display: contents;
  }
</style>
