import { LEAD_TABS, type Command, type CommandOn } from '../keys/command';
import type { SecondLooks } from './state.svelte';

const move = (step: number) => (looks: SecondLooks) => looks.select(looks.selected + step);

const inList: Pick<Command, 'group' | 'scopes'> = { group: 'Second looks', scopes: ['looks'] };

// prettier-ignore
export const lookCommands: CommandOn<SecondLooks>[] = [
  { id: 'looks', title: 'List my labels that are worth a second look', group: 'Suggestions', keys: ['shift+r'],
    scopes: ['label', 'list', 'form', ...LEAD_TABS], run: (looks) => looks.show() },
  { ...inList, id: 'open-look', title: 'Look again, in a new round', keys: ['enter'],
    available: (looks) => looks.entries.length > 0, run: (looks) => looks.open() },
  { ...inList, id: 'look-down', title: 'Next clause', keys: ['arrowdown'], repeats: true, run: move(1) },
  { ...inList, id: 'look-up', title: 'Previous clause', keys: ['arrowup'], repeats: true, run: move(-1) },
  { ...inList, id: 'look-first', title: 'First clause', keys: ['home'], run: move(-Infinity) },
  { ...inList, id: 'look-last', title: 'Last clause', keys: ['end'], run: move(Infinity) },
];
