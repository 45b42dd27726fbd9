<script lang="ts">
  import { failureOf } from '../../api/backend';
  import type { ProjectView, ReleaseSummary } from '../../api/types';
  import Section from '../../parts/Section.svelte';
  import { counted, sentence } from '../../parts/wording';
  import { useActions, useBackend, useCommands } from '../../services/context';
  import { useLead } from '../state/lead.svelte';
  import { describeSides } from './sides';

  const { project, releases }: { project: ProjectView; releases: ReleaseSummary[] } = $props();
  const actions = useActions();
  const backend = useBackend();
  const commands = useCommands();
  const lead = useLead();

  let isQuick = $state(false);
  /** What came of the last tables. `overwrite` tries again where something was in their way. */
  let outcome = $state.raw<{ text: string; failed?: true; overwrite?: () => void } | null>(null);

  function reveal(box: HTMLElement) {
    if (outcome) box.scrollIntoView({ block: 'nearest' });
  }

  function showExport(name: string) {
    lead.releaseToExport = name;
    commands.run('export');
  }

  async function choose(release: string) {
    const file_name = `${project.name} ${release} tables`;
    const path = await backend.pick({ pick: 'export', file_name });
    // Outside the queue, so that Cancel can still run.
    if (path !== null) void write(release, path, false);
  }

  async function write(release: string, path: string, overwrite: boolean) {
    const args = { release, path, overwrite, use_encoder: !isQuick };
    outcome = null;
    try {
      const remarks = await actions.job.run((job) =>
        backend.call('write_tables', { job, ...args }),
      );
      outcome = { text: remarks ? [`Wrote ${path}`, ...remarks].join('\n') : 'Cancelled.' };
    } catch (thrown) {
      const { code, message } = failureOf(thrown);
      const again = code === 'exists' ? () => void write(release, path, true) : undefined;
      outcome = { text: sentence(message), failed: true, overwrite: again };
    }
  }
</script>

<Section
  title="3. Releases"
  about="The tables are a paper’s counts, agreement and baselines, as CSV and LaTeX, with charts."
>
  <ul>
    {#each releases.toReversed() as { name, date, sides, changes, erased } (name)}
      <li class="list-row" data-release={name}>
        <div>
          <b><bdi>{name}</bdi></b>
          <span class="quiet small">{date}</span>
          <p class="small">{describeSides(sides)}. {changes}</p>
          {#if erased > 0}
            <p class="callout small">It is no longer whole: {counted(erased, 'review')} erased.</p>
          {/if}
        </div>
        <div class="cluster">
          <button class="button" data-export onclick={() => showExport(name)}>Export…</button>
          <button class="button" data-tables onclick={() => lead.submit(() => choose(name))}>
            Tables…
          </button>
        </div>
      </li>
    {:else}
      <li class="quiet">None yet.</li>
    {/each}
  </ul>
  {#if releases.length > 0}
    <label class="cluster small">
      <input type="checkbox" name="quick" bind:checked={isQuick} />
      Train the baselines without the encoder: much quicker, and less accurate
    </label>
  {/if}
  <div class="stack" role="status" data-outcome {@attach reveal}>
    {#if outcome}<p class={['small', outcome.failed ? 'callout' : 'quiet']}>{outcome.text}</p>{/if}
    {#if outcome?.overwrite}
      <div>
        <button class="button" id="overwrite" onclick={outcome.overwrite}>Overwrite</button>
      </div>
    {/if}
  </div>
</Section>

<style>
  li.list-row {
    grid-template-columns: minmax(0, 1fr) auto;
  }

  p {
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
</style>
