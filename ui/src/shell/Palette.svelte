<script lang="ts">
  import { takeFocus } from '../parts/focus';
  import Key from '../parts/Key.svelte';
  import { useActions, useCommands } from '../services/context';
  import type { PaletteState } from '../services/palette.svelte';

  const { palette }: { palette: PaletteState } = $props();
  const actions = useActions();
  const commands = useCommands();
  const matches = $derived(palette.matches);

  $effect(() => {
    document.getElementById(`command-${palette.selected}`)?.scrollIntoView({ block: 'nearest' });
  });
</script>

<button
  class="scrim"
  tabindex="-1"
  aria-label="Close the palette"
  onclick={() => commands.run('palette-close')}
></button>
<div class="palette" role="dialog" aria-label="Commands">
  <input
    role="combobox"
    aria-label="Command"
    aria-expanded="true"
    aria-controls="commands"
    aria-activedescendant="command-{palette.selected}"
    placeholder="Type a command"
    spellcheck="false"
    bind:value={() => palette.text, (text) => (palette.text = text)}
    {@attach takeFocus}
  />
  <div id="commands" role="listbox" aria-label="Commands">
    {#each matches as command, index (command.id)}
      <button
        id="command-{index}"
        role="option"
        tabindex="-1"
        aria-selected={index === palette.selected}
        onclick={() => actions.act((snapshot) => commands.runFromPalette(snapshot, command))}
      >
        <span class="clipped">{command.title}</span>
        {#if command.keys[0]}<Key chord={command.keys[0]} />{/if}
      </button>
    {/each}
  </div>
  {#if matches.length === 0}<p class="quiet">No command here has those words.</p>{/if}
</div>

<style>
  .scrim {
    position: fixed;
    inset: 0;
    width: 100%;
    background: var(--scrim);
    cursor: default;
  }

  .palette {
    position: fixed;
    inset: 14vh 0 auto;
    width: min(90vw, var(--measure));
    margin: auto;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius-l);
    background: var(--raised);
    box-shadow: var(--shadow);
  }

  input {
    width: 100%;
    padding: var(--space-3) var(--space-4);
    border: 0;
    border-bottom: 1px solid var(--line);
    outline: 0;
    background: none;
    font-size: 1rem;
  }

  #commands {
    max-height: 55vh;
    overflow-y: auto;
  }

  [role='option'],
  p {
    display: flex;
    gap: var(--space-3);
    align-items: center;
    justify-content: space-between;
    width: 100%;
    padding: var(--space-2) var(--space-4);
  }

  [role='option']:hover {
    background: var(--chrome);
  }

  [role='option'][aria-selected='true'] {
    background: var(--accent-wash);
    box-shadow: inset 3px 0 var(--accent);
  }
</style>
