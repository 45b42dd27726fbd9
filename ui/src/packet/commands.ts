import type { Command } from '../keys/command';
import type { Workspace } from '../shell/workspace.svelte';

/** Asks for the newer packet, unless it was dropped. */
export async function updatePacket(workspace: Workspace, dropped?: string[]) {
  const { backend, status } = workspace;
  const paths = dropped ?? (await backend.pickPackets());
  if (paths.length === 0) return;
  const arrivals = await backend.call('merge', { paths });
  await workspace.showList();
  // The button that was pressed would take the list's Enter and Space for itself.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  status.failure = null;
  for (const { failure, summary } of arrivals) {
    if (failure) status.fail(failure);
    else status.say(summary);
  }
}

/** What a packet has in place of the lead's desk. */
// prettier-ignore
export const packetCommands: Command[] = [
  { id: 'update-packet', title: 'Update from a newer packet', group: 'Project', keys: [], scopes: ['list', 'label'], run: (workspace) => updatePacket(workspace) },
];
