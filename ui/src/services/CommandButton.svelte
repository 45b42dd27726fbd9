<!-- A command of the table as a button, with its key. -->
<script lang="ts">
  import Key from '../parts/Key.svelte';
  import { useCommands } from './context';

  interface Props {
    id: string;
    caption: string;
    look?: 'plain' | 'raised' | 'primary';
  }

  const { id, caption, look = 'plain' }: Props = $props();
  const commands = useCommands();
  const command = $derived(commands.find(id));
</script>

<button
  type="button"
  class="button {look}"
  title={command?.title}
  aria-label={caption ? undefined : command?.title}
  data-command={id}
  disabled={!command || !commands.isEnabled(command)}
  onclick={() => commands.run(id)}
>
  {#if command?.keys[0]}<Key chord={command.keys[0]} />{/if}
  {caption}
</button>
