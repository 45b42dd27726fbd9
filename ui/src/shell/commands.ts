import type { BackupsState } from '../backups/state.svelte';
import type { Reviews } from '../desk/reviews';
import { LEAD_TABS, type CommandOn, type Scope } from '../keys/command';
import type { ListState } from '../list/state.svelte';
import type { Models } from '../models/state.svelte';
import { needsEncoder } from '../models/status';
import type { Services } from '../services/context';
import type { Panel } from '../services/navigation.svelte';
import type { Session } from '../start/session.svelte';
import { openSample } from '../start/tour';
import { ExportState } from '../transfer/export.svelte';

/** These commands reach across the features. */
type Shell = Services & {
  session: Session;
  list: ListState;
  reviews: Reviews;
  models: Models;
  backups: BackupsState;
};

async function undoOrRedo({ backend, status, reviews }: Shell, way: 'undo' | 'redo') {
  const before = status.saving;
  const jump = await status.save(backend.call(way, {}));
  if (!jump) {
    status.saving = before;
    return status.show(`There is nothing to ${way}.`);
  }
  let { desk } = reviews;
  if (desk?.view.review === jump.desk.review) await desk.follow(jump.desk);
  else desk = reviews.show(jump.desk);
  desk.moveTo(jump.clause ?? desk.focus);
  desk.refreshOffers();
  status.show(`${way === 'undo' ? 'Undid' : 'Redid'}: ${jump.what}.`);
}

async function toggleSuggestions({ backend, project, reviews }: Shell) {
  project.view = await backend.call('set_suggestions', { on: !project.view?.suggestions_on });
  await reviews.desk?.reload();
  reviews.desk?.refreshOffers();
}

async function openProject({ backend, session }: Shell) {
  const path = await backend.pick({ pick: 'project' });
  if (path !== null) await session.openFile(path);
}

async function zoom({ preferences, status }: Shell, step: 1 | -1 | 0) {
  await preferences.change({ zoom: step === 0 ? 1 : preferences.zoomAfter(step) });
  status.show(`Text size ${Math.round(preferences.zoom * 100)}%.`);
}

async function goBack({ status, navigation, project, session, list, reviews }: Shell) {
  if (status.failure !== null) status.failure = null;
  else if (reviews.desk && reviews.desk.run.length > 1) reviews.desk.moveTo(reviews.desk.focus);
  else if (navigation.panel) navigation.panel = null;
  else if (reviews.desk?.looks.length) navigation.show('looks');
  else if (navigation.screen === list) await list.clearSearch();
  // There, Escape is for whatever a tab has open.
  else if (navigation.screen.name === 'lead') return;
  else if (project.view?.annotator != null) await list.show();
  else if (project.view) await session.close();
  else navigation.show('start');
}

function toggle(panel: Panel) {
  return ({ navigation }: Shell) => (navigation.panel = navigation.panel === panel ? null : panel);
}

function showExport(whose: 'everyone' | 'gold') {
  return (shell: Shell) => shell.navigation.show(new ExportState(shell, { whose }));
}

const WORKING: Scope[] = ['label', 'list'];
const DESK: Scope[] = ['label', 'link', 'cut', 'compare', 'answer'];
const LEAD: Scope[] = [...LEAD_TABS, 'inspect'];
const ANYWHERE: Scope[] = [...DESK, ...LEAD, 'list', 'looks', 'start', 'form'];
const group = 'Window';

// prettier-ignore
export const shellCommands: CommandOn<Shell>[] = [
  { id: 'undo', title: 'Undo', group, keys: ['z', 'mod+z'], scopes: WORKING, run: (shell) => undoOrRedo(shell, 'undo') },
  { id: 'redo', title: 'Redo', group, keys: ['shift+z', 'mod+shift+z', 'mod+y'], scopes: WORKING, run: (shell) => undoOrRedo(shell, 'redo') },
  { id: 'definitions', title: 'Definitions and guidelines', group, keys: ['d'], scopes: DESK, run: toggle('definitions') },
  { id: 'details', title: 'The review’s id and metadata', group, keys: ['shift+d'], scopes: DESK, run: toggle('details') },
  { id: 'why', title: 'Why? Explain the clause’s suggestion', group: 'Suggestions', keys: ['='], scopes: ['label', 'link'], run: toggle('why') },
  { id: 'suggestions', title: 'Turn suggestions off or on', group: 'Suggestions', keys: ['h'], scopes: [...WORKING, 'form'], run: toggleSuggestions },
  { id: 'keys', title: 'All keys', group, keys: ['?'], scopes: ANYWHERE, run: toggle('keys') },
  { id: 'rebind', title: 'Change keys', group, keys: [], scopes: ANYWHERE, run: ({ navigation }) => (navigation.panel = 'rebind') },
  { id: 'zoom-in', title: 'Larger text', group, keys: ['mod+=', 'mod+plus'], scopes: [...ANYWHERE, 'name'], run: (shell) => zoom(shell, 1) },
  { id: 'zoom-out', title: 'Smaller text', group, keys: ['mod+-'], scopes: [...ANYWHERE, 'name'], run: (shell) => zoom(shell, -1) },
  { id: 'zoom-reset', title: 'Normal text size', group, keys: [], scopes: [...ANYWHERE, 'name'], run: (shell) => zoom(shell, 0) },
  { id: 'tour', title: 'Take the tour, on the sample project', group, keys: [], scopes: [...WORKING, 'start'], run: (shell) => openSample(shell, true) },
  { id: 'palette', title: 'Command palette', group, keys: ['mod+k'], scopes: [...ANYWHERE, 'search', 'palette'],
    run: ({ commands }) => commands.togglePalette() },
  { id: 'back', title: 'Close the panel, or go back to the list', group, keys: ['escape'],
    scopes: [...WORKING, 'looks', 'start', 'name', 'form', 'lead', 'gold'], run: goBack },
  { id: 'list', title: 'Show the list of reviews', group, keys: ['mod+l'], scopes: [...DESK, ...LEAD, 'looks', 'form'], run: ({ list }) => list.show() },

  { id: 'import', title: 'Import reviews', group: 'Project', keys: ['mod+i'], scopes: [...WORKING, ...LEAD_TABS], run: ({ navigation }) => navigation.show('import') },
  { id: 'export', title: 'Export the corpus', group: 'Project', keys: ['mod+e'], scopes: [...WORKING, ...LEAD_TABS], run: showExport('everyone') },
  { id: 'open', title: 'Open a project', group: 'Project', keys: ['mod+o'], scopes: [...WORKING, ...LEAD_TABS, 'start'], run: openProject },
  { id: 'close', title: 'Close the project', group: 'Project', keys: [], scopes: [...WORKING, ...LEAD_TABS, 'name'], run: ({ session }) => session.close() },
  { id: 'annotator', title: 'Change who is annotating', group: 'Project', keys: [], scopes: WORKING, run: ({ navigation }) => navigation.show('name') },
  { id: 'record', title: 'What is recorded about me', group: 'Project', keys: [], scopes: WORKING, run: ({ navigation }) => navigation.show('record') },
  { id: 'download', title: 'Download the encoder', group: 'Project', keys: [], scopes: [...DESK, 'list', 'form'],
    available: ({ models }) => needsEncoder(models.status),
    run: ({ models }) => models.downloadEncoder() },
  { id: 'backups', title: 'Backups', group: 'Project', keys: [], scopes: [...WORKING, ...LEAD_TABS, 'start', 'form'], run: ({ backups }) => backups.show() },
  { id: 'hub', title: 'Sync with the team’s hub', group: 'Project', keys: [], scopes: [...WORKING, ...LEAD_TABS, 'form'],
    run: ({ session: { lead }, navigation }) => (lead ? lead.show('hub') : navigation.show('hub')) },
  { id: 'export-gold', title: 'Export gold', group: 'The lead’s desk', keys: [], scopes: [...LEAD_TABS, 'list'],
    available: ({ session }) => session.lead?.team.value?.with_gold !== 0, run: showExport('gold') },

  { id: 'cancel-job', title: 'Cancel', keys: ['escape'], scopes: ['job'], run: ({ actions }) => actions.job.cancel() },
  { id: 'palette-down', title: 'Next command', keys: ['arrowdown', 'tab'], scopes: ['palette'], repeats: true, run: ({ commands }) => commands.palette?.move(1) },
  { id: 'palette-up', title: 'Previous command', keys: ['arrowup', 'shift+tab'], scopes: ['palette'], repeats: true, run: ({ commands }) => commands.palette?.move(-1) },
  { id: 'palette-run', title: 'Run the command', keys: ['enter'], scopes: ['palette'], run: ({ commands }, snapshot) => commands.runFromPalette(snapshot) },
  { id: 'palette-close', title: 'Close the palette', keys: ['escape'], scopes: ['palette'], run: ({ commands }) => commands.togglePalette() },
];
