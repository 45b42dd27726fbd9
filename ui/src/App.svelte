<script lang="ts">
  import BackupsScreen from './backups/BackupsScreen.svelte';
  import Controls from './desk/Controls.svelte';
  import DeskScreen from './desk/DeskScreen.svelte';
  import HubScreen from './hub/HubScreen.svelte';
  import { routeKey } from './keys/router';
  import { keepDrafts } from './lead/drafts.svelte';
  import LeadScreen from './lead/LeadScreen.svelte';
  import ListScreen from './list/ListScreen.svelte';
  import LooksScreen from './looks/LooksScreen.svelte';
  import ModelScreen from './models/ModelScreen.svelte';
  import RecordScreen from './packet/RecordScreen.svelte';
  import { guardClick, guardPress } from './shell/clicks';
  import FailureBanner from './shell/FailureBanner.svelte';
  import Palette from './shell/Palette.svelte';
  import Placeholder from './shell/Placeholder.svelte';
  import SidePanel from './shell/SidePanel.svelte';
  import StatusLine from './shell/StatusLine.svelte';
  import TopBar from './shell/TopBar.svelte';
  import { provideWorkspace, type Workspace } from './shell/workspace.svelte';
  import NameScreen from './start/NameScreen.svelte';
  import StartScreen from './start/StartScreen.svelte';
  import TourBar from './start/TourBar.svelte';
  import ExportScreen from './transfer/ExportScreen.svelte';
  import { ImportState } from './transfer/import.svelte';
  import ImportScreen from './transfer/ImportScreen.svelte';
  import Intake from './transfer/Intake.svelte';

  const { workspace }: { workspace: Workspace } = $props();
  // svelte-ignore state_referenced_locally
  const form = new ImportState(provideWorkspace(workspace));

  const { project, screen, desk, lead } = $derived(workspace);

  // As text, so that the menus hear only of a real change.
  const live = $derived(
    workspace.commands.flatMap((command) => (workspace.reaches(command) ? command.id : [])).join(),
  );
  $effect(() => {
    workspace.backend.frame
      .enableMenus(live.split(','))
      .catch((thrown: unknown) => workspace.status.fail(thrown));
  });

  $effect(() => {
    if (lead) keepDrafts(lead, workspace.typed);
  });
</script>

<svelte:window
  onkeydown={(event: KeyboardEvent) => routeKey(workspace, event)}
  onmousedowncapture={guardPress}
  onclickcapture={guardClick}
  onpointermove={() => document.hasFocus() && workspace.clock.touch()}
  onblur={() => workspace.clock.pause()}
  onfocus={() => workspace.regainFocus()}
/>

<div
  class="window"
  data-screen={screen}
  data-scope={workspace.scope}
  data-busy={workspace.queue.busy}
>
  {#if project?.annotator != null}<TopBar {project} />{/if}
  <div class="body">
    <main>
      {#if screen === 'loading'}
        <Placeholder title="Opening…" waiting />
      {:else if screen === 'backups'}
        <BackupsScreen />
      {:else if screen === 'start' || !project}
        <StartScreen />
      {:else if screen === 'name'}
        <NameScreen {project} />
      {:else if screen === 'import'}
        <ImportScreen {project} {form} />
      {:else if screen === 'export'}
        <ExportScreen {project} />
      {:else if screen === 'lead' && lead}
        <LeadScreen {project} {lead} />
      {:else if screen === 'looks'}
        <LooksScreen {project} />
      {:else if screen === 'models'}
        <ModelScreen {project} />
      {:else if screen === 'record'}
        <RecordScreen {project} />
      {:else if screen === 'hub'}
        <HubScreen />
      {:else if desk}
        <DeskScreen {desk} />
      {:else}
        <ListScreen {project} />
      {/if}
      <FailureBanner />
      <Intake {form} />
    </main>
    {#if workspace.panel}<SidePanel panel={workspace.panel} />{/if}
  </div>
  <TourBar />
  {#if desk}<Controls {desk} />{/if}
  {#if project?.annotator != null}<StatusLine {project} />{/if}
</div>
{#if workspace.palette}<Palette palette={workspace.palette} />{/if}

<style>
  .window {
    display: flex;
    flex-direction: column;
    height: 100vh;
  }

  .body {
    display: flex;
    flex: 1;
    min-height: 0;
  }

  main {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
</style>
