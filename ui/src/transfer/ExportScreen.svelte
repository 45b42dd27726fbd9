<script lang="ts">
  import { untrack } from 'svelte';
  import { Fetched } from '../api/fetched.svelte';
  import type { ProjectView } from '../api/types';
  import { takeFocus } from '../parts/focus';
  import { counted, sentence } from '../parts/wording';
  import { useActions, useBackend, useCommands } from '../services/context';
  import JobProgress from '../services/JobProgress.svelte';
  import { useSession } from '../start/session.svelte';
  import type { ExportState } from './export.svelte';
  import { formatName, WRITABLE } from './formats';
  import Outcome from './Outcome.svelte';
  import SelectionFields from './SelectionFields.svelte';

  const { project, form }: { project: ProjectView; form: ExportState } = $props();
  const actions = useActions();
  const commands = useCommands();
  const session = useSession();
  const { preview } = $derived(form);

  const { lead } = session;
  const backend = useBackend();
  const publication = new Fetched(() => backend.call('publication', {}));
  const releases = $derived(publication.value?.releases.toReversed() ?? []);
  if (lead) void publication.load();
  if (lead?.releaseToExport) {
    untrack(() => form).selectRelease(lead.releaseToExport);
    untrack(() => form).format = 'huggingface';
    lead.releaseToExport = null;
  }

  $effect(() => void preview.load());

  function choose() {
    if (!form.isEmpty) actions.submit(() => form.choose(project.name));
  }

  /** Choosing a format leaves the export one Enter away. */
  function exportOnEnter(event: KeyboardEvent) {
    if (event.key !== 'Enter') return;
    event.stopPropagation();
    choose();
  }
</script>

{#if actions.job.running}
  <JobProgress job={actions.job} title="Exporting" />
{:else if form.done}
  {const { reviews, annotations, notes, messages, paths } = $derived(form.done)}
  <Outcome
    title="Exported {counted(reviews, 'review')}"
    lines={[
      `With ${counted(annotations, 'annotation')}, to`,
      paths.join('\n'),
      ...notes,
      ...messages,
    ]}
  >
    <button class="button" onclick={() => (form.done = null)}>Export again…</button>
  </Outcome>
{:else}
  <div class="export form-panes" style:--form-width="24rem">
    <div class="choices">
      <h1>Export the corpus</h1>
      {#if releases.length > 0}
        <label class="version">
          Version
          <select
            name="release"
            bind:value={() => form.selection.release, (release) => form.selectRelease(release)}
          >
            <option value={null}>The project as it is now</option>
            {#each releases as { name } (name)}<option value={name}>Release {name}</option>{/each}
          </select>
        </label>
      {/if}
      {#if form.selection.release === null}
        <SelectionFields {form} {project} />
      {:else}
        <p class="aside quiet">
          A release is written as it was made: split, and with its card and CITATION.cff.
        </p>
      {/if}
      {#if lead && form.selection.release === null}
        <p class="aside quiet">
          For a copy of the project file without some reviews, select them under Reviews, on the
          lead’s desk.
        </p>
      {/if}
    </div>
    <div class="result stack">
      <h2>Format</h2>
      <div class="formats" role="radiogroup" aria-label="Format">
        {#each WRITABLE as { format, name, about } (format)}
          <label class="choice">
            <input
              type="radio"
              name="format"
              value={format}
              bind:group={form.format}
              onkeydown={exportOnEnter}
            />
            {name}
            <small>{about}</small>
          </label>
        {/each}
      </div>
      <section
        class="stack"
        aria-label="Before writing"
        aria-live="polite"
        aria-busy={preview.failure === null && preview.value?.asked !== form.options}
      >
        {#if preview.failure !== null}
          <p class="callout danger">{sentence(preview.failure)}</p>
        {:else if preview.value}
          {const { asked, summary } = $derived(preview.value)}
          <h2>
            {counted(summary.reviews, 'review')}, with
            {counted(summary.annotations, 'annotation')}
          </h2>
          {#each summary.notes as note, index (index)}<p>{note}</p>{/each}
          {#each summary.messages as message, index (index)}
            <p class="callout">{message}</p>
          {:else}
            <p class="quiet">
              {summary.reviews === 0
                ? 'Nothing matches these choices.'
                : `${formatName(asked.format)} loses nothing of this.`}
            </p>
          {/each}
        {:else}
          <p class="quiet">Counting what will be written…</p>
        {/if}
      </section>
    </div>
    <footer class="action-bar stack">
      {#if form.problem}<p class="callout danger" role="alert">{form.problem}</p>{/if}
      {#if form.obstacle !== null}
        <p class="callout" role="alert">
          {form.obstacle} Overwriting also replaces the card and the splits that go with it.
        </p>
      {/if}
      <div class="cluster">
        <button
          class="button primary"
          id="export"
          disabled={form.isEmpty}
          onclick={choose}
          {@attach takeFocus}
        >
          {form.obstacle === null ? 'Export…' : 'Choose another name…'}
        </button>
        {#if form.obstacle !== null}
          <button class="button" id="overwrite" onclick={() => form.replace()}>Overwrite</button>
        {/if}
        <button class="button" onclick={() => commands.run('list')}>Cancel</button>
        <span class="quiet">Exporting changes nothing in the project.</span>
      </div>
    </footer>
  </div>
{/if}

<style>
  h1 {
    margin-bottom: var(--space-4);
  }

  .version {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 12rem;
    align-items: center;
    margin-bottom: var(--space-4);
    font-size: var(--text-s);
  }

  .aside {
    margin-top: var(--space-5);
    font-size: var(--text-s);
  }

  .formats {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(12rem, 1fr));
    gap: var(--space-2);
    max-width: 66rem;
  }

  section {
    max-width: 66rem;
    margin-top: var(--space-4);
  }

  section[aria-busy='true'] {
    transition: opacity 0.2s 0.2s;
    opacity: 0.5;
  }
</style>
