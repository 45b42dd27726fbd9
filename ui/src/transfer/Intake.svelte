<!-- Takes dropped files and pasted text. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import type { Drag } from '../api/backend';
  import { useWorkspace } from '../shell/workspace.svelte';
  import { dropOf, importRefusal } from './dropping';
  import type { ImportState } from './import.svelte';

  const { form }: { form: ImportState } = $props();
  const workspace = useWorkspace();
  let hovering = $state.raw<string[]>([]);

  function hear({ phase, paths }: Drag) {
    hovering = phase === 'enter' ? paths : [];
    if (phase !== 'drop' || paths.length === 0) return;
    workspace.act(() => {
      const { words, run } = dropOf(workspace, form, paths);
      workspace.status.failure = run ? null : words;
      return run?.();
    });
  }

  /** Not while a review is open, where a slip of the hand would interrupt the work. */
  function takesPaste(): boolean {
    return (
      (workspace.scope === 'list' || workspace.screen === 'import') &&
      importRefusal(workspace) === null
    );
  }

  function paste(event: ClipboardEvent) {
    const text = event.clipboardData?.getData('text/plain') ?? '';
    const field = 'textarea, input:not([type=checkbox], [type=radio])';
    if (document.activeElement?.matches(field) || text.trim() === '' || !takesPaste()) return;
    event.preventDefault();
    workspace.act(async () => {
      if (!takesPaste()) return;
      await form.paste(text);
      workspace.show('import');
    });
  }

  onMount(() => {
    workspace.backend.watchDrags(hear).catch((thrown: unknown) => workspace.status.fail(thrown));
  });
</script>

<svelte:document onpaste={paste} />

{#if hovering.length > 0}
  {const { words, run } = $derived(dropOf(workspace, form, hovering))}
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
