<!-- An annotator's side of the hub. -->
<script lang="ts">
  import Section from '../parts/Section.svelte';
  import Connection from './Connection.svelte';
</script>

<div class="document" style:max-width="44rem" style:overflow-y="auto">
  <Section
    title="The team’s hub"
    about="With an invitation from your lead, your work reaches them by itself, and new reviews and guidelines reach you. Offline, your work waits safely in this file."
  >
    <Connection isLead={false} />
  </Section>
</div>
