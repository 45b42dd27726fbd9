<script lang="ts">
  import type { ProjectView } from '../../api/types';
  import Section from '../../parts/Section.svelte';
  import CommandButton from '../../services/CommandButton.svelte';
  import { useBackend, useStatus } from '../../services/context';
  import { useLead } from '../state/lead.svelte';

  const { project }: { project: ProjectView } = $props();
  const backend = useBackend();
  const status = useStatus();
  const lead = useLead();
  let named = $state(false);
  let written = $state<string | null>(null);

  async function write() {
    const chosen = await backend.pick({ pick: 'export', file_name: `${project.name} report.html` });
    if (chosen === null) return;
    // Without its ending a browser would not open it. The dialog asked only about the name given.
    const path = /\.html?$/i.test(chosen) ? chosen : `${chosen}.html`;
    written = null;
    await backend.call('write_report', { path, named, overwrite: path === chosen });
    [written, status.failure] = [path, null];
  }
</script>

<Section
  title="4. Publish, export and report"
  about="The report is one HTML file with the corpus’s statistics and charts, to send to a sponsor. It opens in any browser, offline."
>
  <div class="cluster">
    <CommandButton id="tab:publish" caption="Publish" look="raised" />
    <CommandButton id="export-gold" caption="Export gold…" look="raised" />
    <button class="button" id="write-report" onclick={() => lead.submit(write)}>
      Write the report…
    </button>
    <label class="cluster">
      <input type="checkbox" bind:checked={named} />
      Name the annotators in the report, in place of A, B and so on
    </label>
  </div>
  <p class="quiet" role="status" data-report>{written === null ? '' : `Wrote ${written}`}</p>
</Section>

<style>
  div {
    column-gap: var(--space-4);
  }

  p {
    font-size: var(--text-s);
    overflow-wrap: anywhere;
  }
</style>
