import type { HubStatus } from '../api/types';
import { counted } from '../parts/wording';

/** Without the certificate that an invitation may carry, which would fill the screen. */
export function shortAddress({ address }: HubStatus): string {
  return address.replace(/sslrootcert=-----[^&]*/, 'sslrootcert=…');
}

/** Such as "In sync", or "Offline, 3 events waiting". */
export function summary({ state, waiting, problem }: HubStatus): string {
  const backlog = waiting > 0 ? `${counted(waiting, 'event')} waiting` : null;
  if (state === 'online') return backlog ?? 'In sync';
  const stopped = problem?.code === 'password' ? 'Hub needs a password' : 'Sync stopped';
  const word = { syncing: 'Syncing', paused: 'Sync paused', offline: 'Offline', stopped }[state];
  return backlog ? `${word}, ${backlog}` : word;
}
