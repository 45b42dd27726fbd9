import type { Filter } from '../api/types';
import type { Command } from '../keys/command';
import type { Workspace } from '../shell/workspace.svelte';
import { FILTERS, keyOf } from './filters';

async function openSelected(workspace: Workspace) {
  const { list, project } = workspace;
  if (project?.counts.all === 0) return project.is_packet || workspace.show('import');
  await list.need(list.selected, list.selected);
  const row = list.row(list.selected);
  const bookmark = project?.bookmark;
  if (!row) return;
  const point = bookmark?.review === row.review ? bookmark.clause.start : undefined;
  await workspace.openReview(row.review, point);
}

async function resume(workspace: Workspace) {
  const { search } = workspace.list.query;
  const first = (filter: Filter) =>
    workspace.backend.call('step_review', { from: null, step: 'next', query: { filter, search } });
  const review =
    (await first('practice')) ??
    (await workspace.modelSettings.mostInformative(null)) ??
    (await first('open'));
  if (review === null) return workspace.status.say('Nothing is left to do.');
  await workspace.list.setFilter('all');
  await workspace.openReview(review);
}

const move = (step: number) => (workspace: Workspace) => {
  workspace.list.select(workspace.list.selected + step);
};

const inList: Pick<Command, 'group' | 'scopes'> = { group: 'The list', scopes: ['list'] };

// prettier-ignore
export const listCommands: Command[] = [
  { ...inList, id: 'open-review', title: 'Open the review', keys: ['enter'], run: openSelected },
  { ...inList, id: 'resume', title: 'Open the first review to do', keys: ['space'], run: resume },
  { ...inList, id: 'search', title: 'Search', keys: ['/', 'mod+f'], run: ({ list }) => (list.searching = true) },
  { ...inList, id: 'row-down', title: 'Next row', keys: ['arrowdown'], repeats: true, run: move(1) },
  { ...inList, id: 'row-up', title: 'Previous row', keys: ['arrowup'], repeats: true, run: move(-1) },
  { ...inList, id: 'page-down', title: 'Ten rows down', keys: ['pagedown'], repeats: true, run: move(10) },
  { ...inList, id: 'page-up', title: 'Ten rows up', keys: ['pageup'], repeats: true, run: move(-10) },
  { ...inList, id: 'row-first', title: 'First row', keys: ['home'], run: move(-Infinity) },
  { ...inList, id: 'row-last', title: 'Last row', keys: ['end'], run: move(Infinity) },
  ...FILTERS.map(({ filter, name }): Command => (
    { ...inList, id: `filter:${filter}`, title: `Filter: ${name}`, keys: [keyOf(filter)],
      run: ({ list }) => list.setFilter(filter) })),
  { id: 'leave-search', title: 'Go to the results', keys: ['enter', 'arrowdown'], scopes: ['search'], run: ({ list }) => list.leaveSearch() },
  { id: 'clear-search', title: 'Clear the search', keys: ['escape'], scopes: ['search'], run: ({ list }) => list.clearSearch() },
];
