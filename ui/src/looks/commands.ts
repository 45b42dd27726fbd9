import { LEAD_TABS, type Command } from '../keys/command';
import type { Workspace } from '../shell/workspace.svelte';

const move = (step: number) => (workspace: Workspace) => {
  workspace.looks.select(workspace.looks.selected + step);
};

const inList: Pick<Command, 'group' | 'scopes'> = { group: 'Second looks', scopes: ['looks'] };

// prettier-ignore
export const lookCommands: Command[] = [
  { id: 'looks', title: 'List my labels that are worth a second look', group: 'Suggestions', keys: ['shift+r'],
    scopes: ['label', 'list', 'transfer', ...LEAD_TABS], run: ({ looks }) => looks.show() },
  { ...inList, id: 'open-look', title: 'Look again, in a new round', keys: ['enter'],
    available: ({ looks }) => looks.entries.length > 0, run: ({ looks }) => looks.open() },
  { ...inList, id: 'look-down', title: 'Next clause', keys: ['arrowdown'], repeats: true, run: move(1) },
  { ...inList, id: 'look-up', title: 'Previous clause', keys: ['arrowup'], repeats: true, run: move(-1) },
  { ...inList, id: 'look-first', title: 'First clause', keys: ['home'], run: move(-Infinity) },
  { ...inList, id: 'look-last', title: 'Last clause', keys: ['end'], run: move(Infinity) },
];
