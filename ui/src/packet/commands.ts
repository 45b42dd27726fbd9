import type { CommandOn } from '../keys/command';
import type { ListState } from '../list/state.svelte';
import type { Uses } from '../services/context';

type PacketServices = Uses<'backend' | 'status'> & { list: ListState };

/** Asks for the newer packet, unless it was dropped. */
export async function updatePacket({ backend, status, list }: PacketServices, dropped?: string[]) {
  const paths = dropped ?? (await backend.pickPackets());
  if (paths.length === 0) return;
  const arrivals = await backend.call('merge', { paths });
  await list.show();
  // The button that was pressed would take the list's Enter and Space for itself.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  status.failure = null;
  for (const { failure, summary } of arrivals) {
    if (failure) status.fail(failure);
    else status.show(summary);
  }
}

/** What a packet has in place of the lead's desk. */
// prettier-ignore
export const packetCommands: CommandOn<PacketServices>[] = [
  { id: 'update-packet', title: 'Update from a newer packet', group: 'Project', keys: [], scopes: ['list', 'label'], run: (services) => updatePacket(services) },
];
