<!-- Who may use the hub. -->
<script lang="ts">
  import { Fetched } from '../api/fetched.svelte';
  import type { Invitation } from '../api/types';
  import AddName from '../parts/AddName.svelte';
  import { sentence } from '../parts/wording';
  import { useBackend, useStatus } from '../services/context';
  import { Attempt } from './attempt.svelte';
  import InvitationCard from './InvitationCard.svelte';
  import Problem from './Problem.svelte';

  const backend = useBackend();
  const status = useStatus();
  const members = new Fetched(() => backend.call('hub_members', {}));
  void members.load();

  const attempt = new Attempt();
  let invitation = $state.raw<Invitation | null>(null);
  const WORDS = { uninvited: 'Not invited', invited: '✓ Invited', revoked: '✕ Revoked' };

  /** The app refuses to invite someone whose invitation works, so a replaced one ends first. */
  function invite(annotator: string, replaces = false) {
    attempt.run(async () => {
      try {
        if (replaces) await backend.call('revoke', { annotator });
        invitation = await backend.call('invite', { annotator });
      } finally {
        await members.load();
      }
    });
  }

  function revoke(annotator: string) {
    attempt.run(async () => {
      await backend.call('revoke', { annotator });
      if (invitation?.annotator === annotator) invitation = null;
      await members.load();
      status.show(`Revoked the access of ${annotator}. Their work is kept.`);
    });
  }
</script>

<Problem failure={attempt.failure} />
{#if members.failure !== null}
  <p class="callout danger" role="alert">{sentence(members.failure)}</p>
  <div><button class="button" onclick={() => members.load()}>Try again</button></div>
{:else if !members.value}
  <p class="quiet">Loading…</p>
{:else}
  <ul>
    {#each members.value as { name, access, has_share } (name)}
      <li class="list-row" data-member={name}>
        <bdi class="clipped">{name}</bdi>
        <span class="quiet small" data-access>
          {WORDS[access]}{has_share ? '' : ', no share yet'}
        </span>
        <div>
          <button
            class="button plain"
            aria-label="Invite {name}"
            title={access === 'invited' ? 'The earlier invitation stops working' : undefined}
            disabled={attempt.running}
            onclick={() => invite(name, access === 'invited')}
          >
            {access === 'uninvited' ? 'Invite' : 'Invite again'}
          </button>
          {#if access === 'invited'}
            <button
              class="button plain"
              aria-label="Revoke the access of {name}"
              disabled={attempt.running}
              onclick={() => revoke(name)}
            >
              Revoke
            </button>
          {/if}
        </div>
        {#if invitation?.annotator === name}
          {#key invitation}<InvitationCard {invitation} />{/key}
        {/if}
      </li>
    {/each}
  </ul>
  <AddName id="hub-newcomer" hint="Invite someone new, by name" add={invite} />
{/if}

<style>
  li {
    grid-template-columns: 8rem 1fr auto;
    gap: var(--space-2);
  }
</style>
