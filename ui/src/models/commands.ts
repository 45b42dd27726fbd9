import { LEAD_TABS, type Command } from '../keys/command';

const anywhere: Pick<Command, 'group' | 'scopes'> = {
  group: 'Suggestions',
  scopes: ['label', 'list', 'looks', 'transfer', ...LEAD_TABS],
};

// prettier-ignore
export const modelCommands: Command[] = [
  { ...anywhere, id: 'models', title: 'The model: its scores and settings', keys: ['shift+h'],
    run: ({ screen, modelSettings }) => screen === 'models' || modelSettings.show() },
  { ...anywhere, id: 'order', title: 'Switch the order of reviews: as listed, or the most informative first', keys: [],
    run: ({ modelSettings }) => modelSettings.toggleOrder() },
  { ...anywhere, id: 'export-model', title: 'Export the model', keys: [], run: ({ modelSettings }) => modelSettings.export() },
];
