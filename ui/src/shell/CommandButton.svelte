<!-- A command of the table as a button, with its key. -->
<script lang="ts">
  import Key from './Key.svelte';
  import { useWorkspace } from './workspace.svelte';

  interface Props {
    id: string;
    caption: string;
    look?: 'plain' | 'raised' | 'primary';
  }

  const { id, caption, look = 'plain' }: Props = $props();
  const workspace = useWorkspace();
  const command = $derived(workspace.command(id));
  const enabled = $derived(
    command && workspace.reaches(command) && (command.available?.(workspace) ?? true),
  );
</script>

<button
  type="button"
  class="button {look}"
  title={command?.title}
  aria-label={caption ? undefined : command?.title}
  data-command={id}
  disabled={!enabled}
  onclick={() => workspace.run(id)}
>
  {#if command?.keys[0]}<Key chord={command.keys[0]} />{/if}
  {caption}
</button>
