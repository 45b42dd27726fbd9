import { LEAD_TABS, type Command } from '../keys/command';

// prettier-ignore
export const hubCommands: Command[] = [
  { id: 'hub', title: 'Sync with the team’s hub', group: 'Project', keys: [], scopes: ['list', 'label', 'transfer', ...LEAD_TABS],
    run: (workspace) => (workspace.lead ? workspace.lead.show('hub') : workspace.show('hub')) },
];
