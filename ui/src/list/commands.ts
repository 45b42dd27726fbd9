import type { Command, CommandOn } from '../keys/command';
import { FILTERS, keyOf } from './filters';
import type { ListState } from './state.svelte';

const move = (step: number) => (list: ListState) => list.select(list.selected + step);

export const inList: Pick<Command, 'group' | 'scopes'> = { group: 'The list', scopes: ['list'] };

// prettier-ignore
export const listCommands: CommandOn<ListState>[] = [
  { ...inList, id: 'search', title: 'Search', keys: ['/', 'mod+f'], run: (list) => (list.searching = true) },
  { ...inList, id: 'row-down', title: 'Next row', keys: ['arrowdown'], repeats: true, run: move(1) },
  { ...inList, id: 'row-up', title: 'Previous row', keys: ['arrowup'], repeats: true, run: move(-1) },
  { ...inList, id: 'page-down', title: 'Ten rows down', keys: ['pagedown'], repeats: true, run: move(10) },
  { ...inList, id: 'page-up', title: 'Ten rows up', keys: ['pageup'], repeats: true, run: move(-10) },
  { ...inList, id: 'row-first', title: 'First row', keys: ['home'], run: move(-Infinity) },
  { ...inList, id: 'row-last', title: 'Last row', keys: ['end'], run: move(Infinity) },
  ...FILTERS.map(({ filter, name }): CommandOn<ListState> => (
    { ...inList, id: `filter:${filter}`, title: `Filter: ${name}`, keys: [keyOf(filter)],
      run: (list) => list.setFilter(filter) })),
  { id: 'leave-search', title: 'Go to the results', keys: ['enter', 'arrowdown'], scopes: ['search'], run: (list) => list.leaveSearch() },
  { id: 'clear-search', title: 'Clear the search', keys: ['escape'], scopes: ['search'], run: (list) => list.clearSearch() },
];
