<!-- Says that what goes out now lacks the lead's latest edits. -->
<script lang="ts">
  import type { LeadState } from '../state/lead.svelte';

  const { lead, what }: { lead: LeadState; what: string } = $props();

  function show() {
    lead.part = lead.scheme.changed ? 'scheme' : 'guidelines';
    return lead.show('setup');
  }
</script>

{#if lead.hasUnsavedSetUp}
  <div class="callout cluster small" data-unsaved>
    <p>{what} won’t have your unsaved changes to {lead.unsavedSetUp}.</p>
    <button class="button" onclick={() => lead.submit(show)}>Go and save them</button>
  </div>
{/if}

<style>
  p {
    flex: 1;
  }
</style>
