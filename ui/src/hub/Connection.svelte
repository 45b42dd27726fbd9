<!-- Connects the open project, and shows how that goes. -->
<script lang="ts">
  import { counted } from '../parts/wording';
  import AddressFields from './AddressFields.svelte';
  import { Attempt } from './attempt.svelte';
  import Problem from './Problem.svelte';
  import { useHub } from './state.svelte';
  import SyncState from './SyncState.svelte';
  import { shortAddress } from './wording';

  const { isLead }: { isLead: boolean } = $props();
  const hub = useHub();
  const { status } = $derived(hub);
  const attempt = new Attempt();

  let url = $state('');
  let password = $state('');
  const failure = $derived(attempt.failure ?? status?.problem ?? null);
  const target = $derived(url.trim() || (status?.address ?? ''));

  function connect(event: Event) {
    event.preventDefault();
    attempt.run(async () => {
      await hub.connect(target, password);
      url = password = '';
    });
  }
</script>

{#if status}
  <div class="card">
    <b role="status"><SyncState {status} /></b>
    <button
      class="button plain"
      id="hub-disconnect"
      title="Stop syncing on this computer. The hub keeps what it has."
      onclick={() => attempt.run(() => hub.disconnect())}
    >
      Disconnect
    </button>
    <small class="quiet">{shortAddress(status)}</small>
  </div>
{/if}
{#if !attempt.failure && failure?.code === 'password'}
  <p>To sync, give {isLead ? 'the database’s password' : 'your newest invitation'} again.</p>
{:else}
  <Problem {failure} />
{/if}
{#if !status || status.problem}
  <form onsubmit={connect}>
    <AddressFields
      bind:url
      bind:password
      name={isLead ? `${status ? 'Another' : 'The database’s'} address` : 'Your invitation'}
      asksPassword={isLead}
    />
    <button class="button primary" id="hub-connect" disabled={attempt.running || target === ''}>
      {attempt.running ? 'Connecting…' : status ? 'Connect again' : 'Connect'}
    </button>
  </form>
{/if}
{#if status?.forgets_password}
  <p class="quiet">
    No keychain could store the password, so Clausa will ask for {isLead ? 'it' : 'the invitation'} again
    at its next start. To spare that, put it in <code>~/.pgpass</code> or <code>PGPASSWORD</code>.
  </p>
{/if}
{#if status && status.left_out > 0}
  <p class="callout">
    Left out {counted(status.left_out, 'event')} from the hub, as malformed or not the sender’s own work.
  </p>
{/if}

<style>
  .card {
    display: grid;
    grid-template-columns: 1fr auto;
    align-items: center;
    padding: var(--space-2) var(--space-3);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
  }

  small {
    grid-column: 1 / -1;
    overflow-wrap: anywhere;
  }

  form {
    display: flex;
    gap: var(--space-2);
    align-items: end;
  }

  p.quiet {
    font-size: var(--text-s);
  }
</style>
