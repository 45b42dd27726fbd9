<!-- Takes dropped files and pasted text. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import type { Drag } from '../api/backend';
  import {
    useActions,
    useBackend,
    useCommands,
    useNavigation,
    useStatus,
  } from '../services/context';
  import { dropOf, importRefusal, type DropServices } from './dropping';

  const { services }: { services: DropServices } = $props();
  const backend = useBackend();
  const status = useStatus();
  const navigation = useNavigation();
  const actions = useActions();
  const commands = useCommands();
  let hovering = $state.raw<string[]>([]);

  function onDrag({ phase, paths }: Drag) {
    hovering = phase === 'enter' ? paths : [];
    if (phase !== 'drop' || paths.length === 0) return;
    actions.act(() => {
      const { words, run } = dropOf(services, paths);
      status.failure = run ? null : words;
      return run?.();
    });
  }

  /** Not while a review is open, where a slip of the hand would interrupt the work. */
  function takesPaste(): boolean {
    return (
      (commands.scope === 'list' || navigation.screen.name === 'import') &&
      importRefusal(services) === null
    );
  }

  function paste(event: ClipboardEvent) {
    const text = event.clipboardData?.getData('text/plain') ?? '';
    const field = 'textarea, input:not([type=checkbox], [type=radio])';
    if (document.activeElement?.matches(field) || text.trim() === '' || !takesPaste()) return;
    event.preventDefault();
    actions.act(async () => {
      if (!takesPaste()) return;
      await services.importing.paste(text);
      navigation.show('import');
    });
  }

  onMount(() => {
    backend.watchDrags(onDrag).catch((thrown: unknown) => status.fail(thrown));
  });
</script>

<svelte:document onpaste={paste} />

{#if hovering.length > 0}
  {const { words, run } = $derived(dropOf(services, hovering))}
  <div class={{ refused: !run }} role="status" data-drop><p>{words}</p></div>
{/if}

<style>
  div {
    position: absolute;
    z-index: 10;
    inset: var(--space-3);
    display: grid;
    place-content: center;
    padding: var(--space-6);
    border: 2px dashed var(--accent);
    border-radius: var(--radius-l);
    background: var(--accent-wash);
    pointer-events: none;
  }

  .refused {
    border-color: var(--line-strong);
    background: var(--chrome);
  }

  p {
    font: 600 var(--text-l) / 1.25 var(--font-prose);
    overflow-wrap: anywhere;
    text-align: center;
  }
</style>
