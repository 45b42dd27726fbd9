<script lang="ts">
  import { canRebind, rebind, type Bindings } from '../keys/bindings';
  import { chordOf } from '../keys/chord';
  import type { Command } from '../keys/command';
  import { byGroup } from '../keys/table';
  import Key from './Key.svelte';
  import { useWorkspace } from './workspace.svelte';

  const workspace = useWorkspace();
  const { preferences } = workspace;
  const changing = $derived(workspace.panel === 'rebind');
  /** The command that the next key is for. */
  let awaited = $state.raw<Command | null>(null);
  let outcome = $state.raw<{ id: string; remark: string } | null>(null);

  const groups = $derived.by(() => {
    const listed = workspace.commands.filter(changing ? canRebind : ({ keys }) => keys.length > 0);
    const all = byGroup(listed);
    const isLive = ([, commands]: (typeof all)[number]) =>
      commands.some(({ scopes }) => scopes.includes(workspace.scope));
    return [...all.filter(isLive), ...all.filter((group) => !isLive(group))];
  });

  const leadsFamily = ({ family }: Command, index: number, commands: Command[]) =>
    family === undefined || commands[index - 1]?.family !== family;

  function keep(keys: Bindings) {
    workspace.act(() => preferences.change({ keys }));
  }

  /** Hears the key before anything else does, so that it does not also act. */
  function capture(event: KeyboardEvent) {
    const chord = chordOf(event);
    if (!changing || !awaited || event.repeat) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (chord === null) return;
    if (chord !== 'escape') {
      const { bindings, remark } = rebind(workspace.commands, preferences.keys, awaited, chord);
      outcome = { id: awaited.id, remark };
      if (!bindings) return;
      keep(bindings);
    }
    awaited = null;
  }
</script>

<svelte:window onkeydowncapture={capture} />

<div class="cluster">
  {#if changing}
    <p class="quiet">
      Choose a command, then press its new key. Labels take their keys from the scheme.
    </p>
    <button class="button primary" onclick={() => (workspace.panel = 'keys')}>Done</button>
    <button
      class="button"
      id="reset-keys"
      disabled={Object.keys(preferences.keys).length === 0}
      onclick={() => ((outcome = null), keep({}))}
    >
      Restore all the defaults
    </button>
  {:else}
    <button class="button" id="change-keys" onclick={() => (workspace.panel = 'rebind')}>
      Change keys…
    </button>
  {/if}
</div>
{#each groups as [group, commands] (group)}
  <h3>{group}</h3>
  <dl>
    {#each commands.filter(leadsFamily) as command (command.id)}
      {const { id, title, family, keys } = $derived(command)}
      <div>
        <dt>{family ?? title}</dt>
        <dd>
          {#if changing}
            <button
              class="change"
              aria-pressed={awaited?.id === id}
              data-rebind={id}
              onclick={() => ([awaited, outcome] = [command, null])}
            >
              <span class="spoken">Change the key of: {title}</span>
              {#if awaited?.id === id}
                Press a key…
              {:else}
                {#each keys as chord (chord)}<Key {chord} />{:else}None{/each}
              {/if}
            </button>
          {:else}
            {#each keys as chord (chord)}<Key {chord} />{/each}{family ? '…' : ''}
          {/if}
        </dd>
        {#if changing && outcome?.id === id}
          <dd class="outcome"><span role="alert">{outcome.remark}</span></dd>
        {/if}
      </div>
    {/each}
  </dl>
{/each}

<style>
  h3 {
    margin: var(--space-3) 0 var(--space-1);
    color: var(--ink-quiet);
    font-size: var(--text-xs);
  }

  dl div {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 0 var(--space-3);
    align-items: baseline;
    padding: 0.1875rem 0;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  dd,
  .change {
    display: flex;
    gap: var(--space-1);
  }

  .change {
    position: relative;
    padding: 0.1875rem var(--space-1);
    border-radius: var(--radius);
    color: var(--accent);
    white-space: nowrap;
  }

  .change:hover,
  .change[aria-pressed='true'] {
    background: var(--accent-wash);
  }

  .outcome {
    grid-column: 1 / -1;
    color: var(--warning);
  }
</style>
