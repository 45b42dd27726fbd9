import { LEAD_TABS, type Command } from '../keys/command';

// prettier-ignore
export const backupCommands: Command[] = [
  { id: 'backups', title: 'Backups', group: 'Project', keys: [], scopes: ['start', 'label', 'list', 'transfer', ...LEAD_TABS],
    run: ({ backups }) => backups.show() },
];
