<script lang="ts">
  import type { Backup, Occasion } from '../api/types';
  import Await from '../parts/Await.svelte';
  import { counted, number, sentence } from '../parts/wording';
  import CommandButton from '../services/CommandButton.svelte';
  import { useActions, useStatus } from '../services/context';
  import { byProject, projectName } from './grouping';
  import type { BackupsState } from './state.svelte';

  const { backups }: { backups: BackupsState } = $props();
  const status = useStatus();
  const actions = useActions();

  const OCCASIONS: Record<Occasion, string> = {
    routine: 'Automatic',
    merge: 'Before a merge',
    migration: 'Before an update',
    request: 'On request',
  };
  const clock = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
</script>

<div class="scroller">
  <div class="page document" aria-busy={backups.working !== null}>
    <header class="cluster">
      <h1>Backups</h1>
      <span class="spacer"></span>
      <span class="quiet" role="status">{backups.working}</span>
      {#if backups.path}
        <button class="button" id="back-up" onclick={() => actions.submit(() => backups.backUp())}>
          Back up now
        </button>
      {/if}
      <CommandButton id="back" caption="Back" />
    </header>
    <p class="quiet">
      A project is backed up every ten minutes while it changes, when you close it, and before a
      merge. Restoring makes a new file, and leaves the project as it is. These backups are on this
      computer, so keep a copy elsewhere too.
    </p>
    {#if backups.problem && status.failure === null}
      <p class="callout danger" role="alert">{sentence(backups.problem.message)}</p>
    {/if}
    <Await fetched={backups.list}>
      {#snippet children(all: Backup[])}
        {#each byProject(all, backups.path) as [path, own], index (path)}
          <details open={index === 0}>
            <summary>
              <b><bdi>{projectName(path)}</bdi></b>
              <span class="quiet">
                {#if own[0]?.annotator}<bdi>{own[0].annotator}</bdi>’s packet,{/if}
                {counted(own.length, 'backup')} of <bdi>{path}</bdi>
              </span>
            </summary>
            <table class="figures">
              <thead>
                <tr>
                  <th>Made</th>
                  <th>Why</th>
                  <th class="count">Reviews</th>
                  <th class="count">Edits</th>
                  <th class="count"><span class="spoken">Restore</span></th>
                </tr>
              </thead>
              <tbody>
                {#each own as backup (backup.file)}
                  {const made = $derived(clock.format(backup.time))}
                  <tr>
                    <td>{made}</td>
                    <td>{OCCASIONS[backup.occasion]}</td>
                    <td class="count">{number(backup.reviews)}</td>
                    <td class="count">{number(backup.edits)}</td>
                    <td class="count">
                      <button
                        class="button"
                        aria-label="Restore the backup of {made}"
                        data-restore={backup.occasion}
                        onclick={() => actions.submit(() => backups.restore(backup))}
                      >
                        Restore…
                      </button>
                    </td>
                  </tr>
                {/each}
              </tbody>
            </table>
          </details>
        {:else}
          <p class="none quiet">None yet. The first is made a minute after you open a project.</p>
        {/each}
      {/snippet}
    </Await>
  </div>
</div>

<style>
  .scroller {
    overflow-y: auto;
  }

  .page {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-4);
  }

  details,
  .none {
    padding: var(--space-3) var(--space-4);
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .none {
    padding-block: var(--space-6);
    text-align: center;
  }

  summary {
    overflow-wrap: anywhere;
  }

  summary span {
    margin-left: var(--space-2);
    font-size: var(--text-s);
  }

  th {
    padding-block: var(--space-3) var(--space-1);
    color: var(--ink-quiet);
    font-weight: 500;
  }

  th:first-child {
    width: 32%;
  }

  td {
    padding-block: var(--space-1);
    border-top: 1px solid var(--line);
  }

  .count {
    text-align: right;
  }
</style>
