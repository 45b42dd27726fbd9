<script lang="ts">
  import type { ImportSummary, ProjectView } from '../api/types';
  import { takeFocus } from '../shell/focus';
  import Placeholder from '../shell/Placeholder.svelte';
  import { counted, fileName } from '../shell/wording';
  import { useWorkspace } from '../shell/workspace.svelte';
  import { formatName } from './formats';
  import { ImportState } from './import.svelte';
  import JobProgress from './JobProgress.svelte';
  import NameMapping from './NameMapping.svelte';
  import Outcome from './Outcome.svelte';
  import PreviewPane from './PreviewPane.svelte';
  import ReadFields from './ReadFields.svelte';
  import TextColumns from './TextColumns.svelte';

  const { project }: { project: ProjectView } = $props();
  const workspace = useWorkspace();
  const form = new ImportState(workspace);
  const { path, preview, summary } = $derived(form);

  function choose(pick: 'import_file' | 'import_folder') {
    if (!workspace.queue.busy) workspace.act(() => form.choose(pick));
  }

  function linesOf({ known, annotations, breached, messages }: ImportSummary): string[] {
    const lines = [
      known > 0 && `Already in the project: ${counted(known, 'review')}.`,
      annotations > 0 && `Added ${counted(annotations, 'annotation')}.`,
      breached > 0 && `Kept and flagged, for breaking a rule: ${counted(breached, 'annotation')}.`,
    ];
    return [...lines.filter((line) => line !== false), ...messages];
  }

  let start = $state<HTMLButtonElement>();
  $effect(() => {
    if (form.isReady && document.activeElement === document.body) start?.focus();
  });
</script>

{#if workspace.transfer.running}
  <JobProgress job={workspace.transfer} title="Importing {fileName(path ?? '')}" />
{:else if summary}
  <Outcome title="Imported {counted(summary.added, 'review')}" lines={linesOf(summary)}>
    <button class="button" onclick={() => choose('import_file')}>Import another file…</button>
  </Outcome>
{:else if path === null}
  <Placeholder title="Import reviews">
    <p class="quiet">
      A CSV file or spreadsheet with a review in each row, JSON Lines, JSON or plain text. Other
      columns are kept as metadata. You will see a preview before anything is imported.
    </p>
    <div class="cluster">
      <button class="button primary" onclick={() => choose('import_file')} {@attach takeFocus}>
        Choose a file…
      </button>
      <button class="button" onclick={() => choose('import_folder')}>Choose a folder…</button>
    </div>
  </Placeholder>
{:else}
  <div class="import">
    <div class="choices">
      <header>
        <h1 class="clipped" title={path}>{fileName(path)}</h1>
        {#if preview}
          <p class="quiet">
            {[formatName(preview.format), preview.encoding].filter(Boolean).join(', ')}
          </p>
        {/if}
      </header>
      {#if preview}
        <TextColumns {form} {preview} />
        <NameMapping {form} {preview} scheme={project.scheme} />
      {/if}
      <ReadFields {form} />
    </div>
    <div class="preview stack" aria-busy={form.reading}>
      {#if form.problem}<p class="callout danger" role="alert">{form.problem}</p>{/if}
      {#if preview}
        <PreviewPane {preview} />
      {:else if form.reading}
        <Placeholder title="Reading…" waiting />
      {:else}
        <Placeholder title="No preview">
          <p class="quiet">Choose another file, or give its format under “More options”.</p>
        </Placeholder>
      {/if}
    </div>
    <footer class="cluster">
      <button
        class="button primary"
        id="import"
        disabled={!form.isReady}
        bind:this={start}
        onclick={() => form.run()}
      >
        Import
      </button>
      <button class="button" onclick={() => choose('import_file')}>Choose another file…</button>
      <button class="button" onclick={() => workspace.run('list')}>Cancel</button>
      <span class="quiet">
        An import is all or nothing. Reviews that the project has are not added again.
      </span>
    </footer>
  </div>
{/if}

<style>
  .import {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) auto / 21rem minmax(0, 1fr);
    min-height: 0;
  }

  .choices,
  .preview {
    padding: var(--space-5);
    overflow-y: auto;
  }

  .choices {
    display: flex;
    flex-direction: column;
    gap: var(--space-5);
    border-right: 1px solid var(--line);
  }

  footer {
    grid-column: 1 / -1;
    padding: var(--space-3) var(--space-5);
    border-top: 1px solid var(--line);
    background: var(--chrome);
  }

  footer span {
    margin-left: auto;
    font-size: var(--text-s);
  }
</style>
