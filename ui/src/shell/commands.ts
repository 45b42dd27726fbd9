import type { Moment } from '../desk/offers';
import { LEAD_TABS, type Command, type Scope } from '../keys/command';
import { needsEncoder } from '../models/standing';
import { openSample } from '../start/tour';
import type { Panel, Workspace } from './workspace.svelte';

async function travel(workspace: Workspace, way: 'undo' | 'redo') {
  const { status } = workspace;
  const before = status.saving;
  const jump = await status.save(workspace.backend.call(way, {}));
  if (!jump) {
    status.saving = before;
    return status.say(`There is nothing to ${way}.`);
  }
  let { desk } = workspace;
  if (desk?.view.review === jump.desk.review) await desk.follow(jump.desk);
  else desk = workspace.showDesk(jump.desk);
  desk.moveTo(jump.clause ?? desk.focus);
  desk.thaw();
  status.say(`${way === 'undo' ? 'Undid' : 'Redid'}: ${jump.what}.`);
}

async function toggleSuggestions(workspace: Workspace) {
  const on = !workspace.project?.suggestions_on;
  workspace.project = await workspace.backend.call('set_suggestions', { on });
  await workspace.desk?.reload();
  workspace.desk?.thaw();
}

async function openProject(workspace: Workspace) {
  const path = await workspace.backend.pick({ pick: 'project' });
  if (path !== null) await workspace.openFile(path);
}

async function zoom({ preferences, status }: Workspace, step: 1 | -1 | 0) {
  await preferences.change({ zoom: step === 0 ? 1 : preferences.zoomAfter(step) });
  status.say(`Text size ${Math.round(preferences.zoom * 100)}%.`);
}

async function goBack(workspace: Workspace) {
  const { status, project, screen } = workspace;
  if (status.failure !== null) status.failure = null;
  else if (workspace.panel) workspace.panel = null;
  else if (workspace.desk?.looks.length) workspace.show('looks');
  else if (screen === 'list') await workspace.list.clearSearch();
  // There, Escape is for whatever a tab has open.
  else if (screen === 'lead') return;
  else if (project?.annotator != null) await workspace.showList();
  else if (project) await workspace.close();
  else workspace.show('start');
}

export function runFromPalette(workspace: Workspace, moment: Moment, command?: Command) {
  command ??= workspace.palette?.matches[workspace.palette.selected];
  if (!command) return;
  workspace.palette = null;
  return command.run(workspace, moment);
}

const toggle = (panel: Panel) => (workspace: Workspace) => {
  workspace.panel = workspace.panel === panel ? null : panel;
};

const WORKING: Scope[] = ['label', 'list'];
const DESK: Scope[] = ['label', 'link', 'split', 'compare', 'answer'];
const LEAD: Scope[] = [...LEAD_TABS, 'inspect'];
const ANYWHERE: Scope[] = [...DESK, ...LEAD, 'list', 'looks', 'start', 'transfer'];
const group = 'Window';

// prettier-ignore
export const shellCommands: Command[] = [
  { id: 'undo', title: 'Undo', group, keys: ['z', 'mod+z'], scopes: WORKING, run: (workspace) => travel(workspace, 'undo') },
  { id: 'redo', title: 'Redo', group, keys: ['shift+z', 'mod+shift+z', 'mod+y'], scopes: WORKING, run: (workspace) => travel(workspace, 'redo') },
  { id: 'definitions', title: 'Definitions and guidelines', group, keys: ['d'], scopes: DESK, run: toggle('definitions') },
  { id: 'details', title: 'The review’s id and metadata', group, keys: ['shift+d'], scopes: DESK, run: toggle('details') },
  { id: 'why', title: 'Why? Explain the clause’s suggestion', group: 'Suggestions', keys: ['='], scopes: ['label', 'link'], run: toggle('why') },
  { id: 'suggestions', title: 'Turn suggestions off or on', group: 'Suggestions', keys: ['h'], scopes: [...WORKING, 'transfer'], run: toggleSuggestions },
  { id: 'keys', title: 'All keys', group, keys: ['?'], scopes: ANYWHERE, run: toggle('keys') },
  { id: 'rebind', title: 'Change keys', group, keys: [], scopes: ANYWHERE, run: (workspace) => (workspace.panel = 'rebind') },
  { id: 'zoom-in', title: 'Larger text', group, keys: ['mod+=', 'mod+plus'], scopes: [...ANYWHERE, 'name'], run: (workspace) => zoom(workspace, 1) },
  { id: 'zoom-out', title: 'Smaller text', group, keys: ['mod+-'], scopes: [...ANYWHERE, 'name'], run: (workspace) => zoom(workspace, -1) },
  { id: 'zoom-reset', title: 'Normal text size', group, keys: [], scopes: [...ANYWHERE, 'name'], run: (workspace) => zoom(workspace, 0) },
  { id: 'tour', title: 'Take the tour, on the sample project', group, keys: [], scopes: [...WORKING, 'start'], run: (workspace) => openSample(workspace, true) },
  { id: 'palette', title: 'Command palette', group, keys: ['mod+k'], scopes: [...ANYWHERE, 'search', 'palette'],
    run: (workspace) => workspace.togglePalette() },
  { id: 'back', title: 'Close the panel, or go back to the list', group, keys: ['escape'],
    scopes: [...WORKING, 'looks', 'start', 'name', 'transfer', 'lead', 'gold'], run: goBack },
  { id: 'list', title: 'Show the list of reviews', group, keys: ['mod+l'], scopes: [...DESK, ...LEAD, 'looks', 'transfer'], run: (workspace) => workspace.showList() },

  { id: 'import', title: 'Import reviews', group: 'Project', keys: ['mod+i'], scopes: [...WORKING, ...LEAD_TABS], run: (workspace) => workspace.show('import') },
  { id: 'export', title: 'Export the corpus', group: 'Project', keys: ['mod+e'], scopes: [...WORKING, ...LEAD_TABS], run: (workspace) => workspace.showExport({ whose: 'everyone' }) },
  { id: 'open', title: 'Open a project', group: 'Project', keys: ['mod+o'], scopes: [...WORKING, ...LEAD_TABS, 'start'], run: openProject },
  { id: 'close', title: 'Close the project', group: 'Project', keys: [], scopes: [...WORKING, ...LEAD_TABS, 'name'], run: (workspace) => workspace.close() },
  { id: 'annotator', title: 'Change who is annotating', group: 'Project', keys: [], scopes: WORKING, run: (workspace) => workspace.show('name') },
  { id: 'record', title: 'What is recorded about me', group: 'Project', keys: [], scopes: WORKING, run: (workspace) => workspace.show('record') },
  { id: 'download', title: 'Download the encoder', group: 'Project', keys: [], scopes: [...DESK, 'list', 'transfer'],
    available: ({ models }) => needsEncoder(models),
    run: (workspace) => workspace.downloadEncoder() },

  { id: 'cancel-job', title: 'Cancel', keys: ['escape'], scopes: ['job'], run: ({ transfer }) => transfer.cancel() },
  { id: 'palette-down', title: 'Next command', keys: ['arrowdown', 'tab'], scopes: ['palette'], repeats: true, run: ({ palette }) => palette?.move(1) },
  { id: 'palette-up', title: 'Previous command', keys: ['arrowup', 'shift+tab'], scopes: ['palette'], repeats: true, run: ({ palette }) => palette?.move(-1) },
  { id: 'palette-run', title: 'Run the command', keys: ['enter'], scopes: ['palette'], run: runFromPalette },
  { id: 'palette-close', title: 'Close the palette', keys: ['escape'], scopes: ['palette'], run: (workspace) => workspace.togglePalette() },
];
