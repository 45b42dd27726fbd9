import { LEAD_TABS, type Command, type CommandOn } from '../keys/command';
import type { Models } from './state.svelte';

const anywhere: Pick<Command, 'group' | 'scopes'> = {
  group: 'Suggestions',
  scopes: ['label', 'list', 'looks', 'form', ...LEAD_TABS],
};

// prettier-ignore
export const modelCommands: CommandOn<Models>[] = [
  { ...anywhere, id: 'models', title: 'The model: its scores and settings', keys: ['shift+h'],
    run: (models) => models.show() },
  { ...anywhere, id: 'order', title: 'Switch the order of reviews: as listed, or the most informative first', keys: [],
    run: (models) => models.toggleOrder() },
  { ...anywhere, id: 'export-model', title: 'Export the model', keys: [], run: (models) => models.export() },
];
