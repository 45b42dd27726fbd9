import { LEAD_TABS, type Command } from '../keys/command';
import type { Workspace } from '../shell/workspace.svelte';
import { mergePackets, writePackets } from './packets/exchange';
import { ANY_REVIEW } from './reviews/sifting';
import { TABS } from './tabs';

function listConflicts({ lead }: Workspace) {
  if (lead) Object.assign(lead.sieve, ANY_REVIEW, { conflicts: true });
  return lead?.show('reviews');
}

const group = 'The lead’s desk';

// The bare keys are left to the tabs, such as the digits that rule on a dispute.
// prettier-ignore
export const leadCommands: Command[] = [
  { id: 'lead', title: 'Open the lead’s desk', group, keys: ['mod+d'], scopes: ['list', 'label', 'transfer'], run: ({ lead }) => lead?.show() },
  ...TABS.map(({ tab, name }, index): Command => (
    { id: `tab:${tab}`, title: `Lead’s desk: ${name}`, group, keys: [`mod+${(index + 1) % 10}`], scopes: [...LEAD_TABS, 'inspect', 'list'],
      run: ({ lead }) => lead?.show(tab) })),
  { id: 'write-packets', title: 'Write everyone’s packets', group, keys: [], scopes: [...LEAD_TABS, 'list'], run: writePackets },
  { id: 'merge-packets', title: 'Merge packets', group, keys: [], scopes: [...LEAD_TABS, 'list'], run: (workspace) => mergePackets(workspace) },
  { id: 'conflicts', title: 'List the reviews with conflicting edits', group, keys: [], scopes: [...LEAD_TABS, 'list'], run: listConflicts },
  { id: 'export-gold', title: 'Export gold', group, keys: [], scopes: [...LEAD_TABS, 'list'],
    available: ({ lead }) => lead?.team.value?.with_gold !== 0, run: (workspace) => workspace.showExport({ whose: 'gold' }) },
  { id: 'close-inspection', title: 'Close the inspected review', group, keys: ['escape'], scopes: ['inspect'],
    run: ({ lead }) => lead?.closeInspection() },
];
