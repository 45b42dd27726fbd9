<!-- The hub's place in the status line. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { sentence } from '../parts/wording';
  import { useCommands } from '../services/context';
  import { useHub } from './state.svelte';
  import SyncState from './SyncState.svelte';
  import { shortAddress } from './wording';

  const commands = useCommands();
  const hub = useHub();
  const { status } = $derived(hub);

  $effect(() => {
    if (hub.isBehind && commands.scope !== 'job') untrack(() => hub.catchUp());
  });

  const noteActivity = () => hub.noteActivity();
</script>

<svelte:window
  onkeydowncapture={noteActivity}
  onpointermove={noteActivity}
  onwheel={noteActivity}
  onfocus={noteActivity}
/>

{#if status}
  <button
    data-hub={status.state}
    title={status.problem ? sentence(status.problem.message) : shortAddress(status)}
    onclick={() => commands.run('hub')}
  >
    <SyncState {status} />
  </button>
{/if}
