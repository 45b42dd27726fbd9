// Sending packets out and taking them back, from the file dialog on.

import type { WrittenPacket } from '../../api/types';
import { counted } from '../../shell/wording';
import type { Workspace } from '../../shell/workspace.svelte';

export function isProject(path: string): boolean {
  return /\.clausa$/i.test(path);
}

/** Without its ending, a double-click would not open it. */
export function asProject(path: string): string {
  return isProject(path) ? path : `${path}.clausa`;
}

export async function writePackets(workspace: Workspace) {
  const { backend, lead, status } = workspace;
  await lead?.show('packets');
  const folder = await backend.pick({ pick: 'packet_folder' });
  if (folder === null) return;
  status.say('Writing the packets…');
  report(workspace, await backend.call('write_packets', { folder }));
}

export async function writePacket(workspace: Workspace, annotator: string) {
  const { backend, project } = workspace;
  const stem = annotator.replace(/[^\p{L}\p{N}]/gu, '-');
  const chosen = await backend.pick({
    pick: 'export',
    file_name: `${project?.name}-${stem}.clausa`,
  });
  if (chosen === null) return;
  const path = asProject(chosen);
  report(workspace, [await backend.call('write_packet', { annotator, path })]);
}

function report({ lead, status }: Workspace, written: WrittenPacket[]) {
  if (lead) lead.written = [...lead.written, ...written];
  status.failure = null;
  status.say(`Wrote ${counted(written.length, 'packet')}.`);
}

/** Asks for the files, unless they were dropped. */
export async function mergePackets({ backend, lead, status }: Workspace, dropped?: string[]) {
  if (!lead) return;
  await lead.show('packets');
  const paths = dropped ?? (await backend.pickPackets());
  if (paths.length === 0) return;
  status.say(`Merging ${counted(paths.length, 'file')}…`);
  const arrivals = await lead.save(backend.call('merge', { paths }));
  lead.arrivals = [...arrivals, ...lead.arrivals];
  const merged = arrivals.filter(({ merged }) => merged).length;
  status.say(`Merged ${merged} of ${counted(paths.length, 'file')}.`);
}
