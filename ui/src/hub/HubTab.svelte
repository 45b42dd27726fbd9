<script lang="ts">
  import Section from '../parts/Section.svelte';
  import Connection from './Connection.svelte';
  import Members from './Members.svelte';
  import { useHub } from './state.svelte';

  const hub = useHub();
  const isReachable = $derived(hub.status !== null && hub.status.problem === null);
</script>

<div class="section-grid">
  <Section
    title="The team’s hub"
    about="With a PostgreSQL database as its hub, a team needs no packets: shares go out and work comes back by themselves. Everyone still labels on a file of their own, offline too."
  >
    <Connection isLead />
  </Section>
  <Section
    title="Annotators"
    about="An invitation is a login to the database. It reads only that person’s share, and writes only their own work."
  >
    {#if isReachable}
      <Members />
    {:else}
      <p>{hub.status ? 'This needs the hub.' : 'Connect first, and then invite them here.'}</p>
    {/if}
  </Section>
</div>
