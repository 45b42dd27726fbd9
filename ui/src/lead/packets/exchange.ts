// Sending packets out and taking them back, from the file dialog on.

import type { WrittenPacket } from '../../api/types';
import { counted } from '../../parts/wording';
import type { LeadState } from '../state/lead.svelte';

export function isProject(path: string): boolean {
  return /\.clausa$/i.test(path);
}

/** Without its ending, a double-click would not open it. */
export function asProject(path: string): string {
  return isProject(path) ? path : `${path}.clausa`;
}

export async function writePackets(lead: LeadState) {
  const { backend, status } = lead.services;
  await lead.show('packets');
  const folder = await backend.pick({ pick: 'packet_folder' });
  if (folder === null) return;
  status.show('Writing the packets…');
  report(lead, await backend.call('write_packets', { folder }));
}

export async function writePacket(lead: LeadState, annotator: string) {
  const { backend, project } = lead.services;
  const stem = annotator.replace(/[^\p{L}\p{N}]/gu, '-');
  const chosen = await backend.pick({
    pick: 'export',
    file_name: `${project.view?.name}-${stem}.clausa`,
  });
  if (chosen === null) return;
  const path = asProject(chosen);
  report(lead, [await backend.call('write_packet', { annotator, path })]);
}

function report(lead: LeadState, written: WrittenPacket[]) {
  const { status } = lead.services;
  lead.written = [...lead.written, ...written];
  status.failure = null;
  const without = lead.hasUnsavedSetUp
    ? `, without your unsaved changes to ${lead.unsavedSetUp}`
    : '';
  status.show(`Wrote ${counted(written.length, 'packet')}${without}.`);
}

/** Asks for the files, unless they were dropped. */
export async function mergePackets(lead: LeadState, dropped?: string[]) {
  const { backend, status } = lead.services;
  await lead.show('packets');
  const paths = dropped ?? (await backend.pickPackets());
  if (paths.length === 0) return;
  status.show(`Merging ${counted(paths.length, 'file')}…`);
  const arrivals = await lead.save('merge', { paths });
  lead.arrivals = [...arrivals, ...lead.arrivals];
  const merged = arrivals.filter(({ merged }) => merged).length;
  status.show(`Merged ${merged} of ${counted(paths.length, 'file')}.`);
}
