<script lang="ts">
  import { canRebind, rebind, type Bindings } from '../keys/bindings';
  import { chordOf } from '../keys/chord';
  import type { Command } from '../keys/command';
  import Key from '../parts/Key.svelte';
  import { useActions, useCommands, useNavigation, usePreferences } from '../services/context';

  const preferences = usePreferences();
  const navigation = useNavigation();
  const actions = useActions();
  const commands = useCommands();
  const changing = $derived(navigation.panel === 'rebind');
  /** The command that the next key is for. */
  let awaited = $state.raw<Command | null>(null);
  let outcome = $state.raw<{ id: string; remark: string } | null>(null);

  const groups = $derived.by(() => {
    const listed = commands.all.filter(changing ? canRebind : ({ keys }) => keys.length > 0);
    const headings = new Set(listed.flatMap(({ group }) => group ?? []));
    const all = [...headings].map((heading) => ({
      heading,
      rows: listed.filter(({ group }) => group === heading),
    }));
    const isLive = ({ rows }: { rows: Command[] }) =>
      rows.some(({ scopes }) => scopes.includes(commands.scope));
    return [...all.filter(isLive), ...all.filter((group) => !isLive(group))];
  });

  const leadsFamily = ({ family }: Command, index: number, rows: Command[]) =>
    family === undefined || rows[index - 1]?.family !== family;

  function keep(keys: Bindings) {
    actions.act(() => preferences.change({ keys }));
  }

  /** Catches the key before anything else does, so that it does not also act. */
  function capture(event: KeyboardEvent) {
    const chord = chordOf(event);
    if (!changing || !awaited || event.repeat) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (chord === null) return;
    if (chord !== 'escape') {
      const { bindings, remark } = rebind(commands.all, preferences.keys, awaited, chord);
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
    <button class="button primary" onclick={() => (navigation.panel = 'keys')}>Done</button>
    <button
      class="button"
      id="reset-keys"
      disabled={Object.keys(preferences.keys).length === 0}
      onclick={() => ((outcome = null), keep({}))}
    >
      Restore all the defaults
    </button>
  {:else}
    <button class="button" id="change-keys" onclick={() => (navigation.panel = 'rebind')}>
      Change keys…
    </button>
  {/if}
</div>
{#each groups as { heading, rows } (heading)}
  <h3>{heading}</h3>
  <dl>
    {#each rows.filter(leadsFamily) as command (command.id)}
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
