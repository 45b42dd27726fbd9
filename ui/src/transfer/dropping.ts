// What dropping files on the window would do.

import { isProject, mergePackets } from '../lead/packets/exchange';
import { LeadState } from '../lead/state/lead.svelte';
import type { ListState } from '../list/state.svelte';
import { updatePacket } from '../packet/commands';
import { counted, fileName } from '../parts/wording';
import type { Uses } from '../services/context';
import type { Session } from '../start/session.svelte';
import type { ImportState } from './import.svelte';

/** With nothing to run, the words say why. */
export interface Drop {
  words: string;
  run?: () => unknown;
}

export type DropServices = Uses<'backend' | 'status' | 'navigation' | 'commands' | 'project'> & {
  list: ListState;
  session: Session;
  importing: ImportState;
};

/** Why nothing can be imported now, if that is so. */
export function importRefusal({ project: { view }, commands }: DropServices): string | null {
  if (view?.annotator == null) return 'Make or open a project first, and then import into it.';
  if (view.is_packet) return 'A packet’s reviews come from the lead, so it takes no import.';
  const isFree = commands.scope === 'form' || commands.canRun('import');
  return isFree ? null : 'Finish what you are doing, and then import.';
}

function dropOfProjects(services: DropServices, paths: string[], name: string): Drop {
  const { backend, project, commands, session } = services;
  const { screen } = services.navigation;
  if (screen.name === 'start') {
    const [path, ...others] = paths;
    if (path === undefined || others.length > 0) return { words: 'Open one project at a time.' };
    const run = () => session.open(() => backend.call('open_project', { path }));
    return { words: `Drop to open ${name}`, run };
  }
  if (project.view?.is_packet) {
    if (!commands.canRun('update-packet')) {
      return { words: 'To update your packet, drop the newer one on the list of reviews.' };
    }
    return { words: `Drop to update from ${name}`, run: () => updatePacket(services, paths) };
  }
  // A merge can't be undone, so it takes a drop only where the lead can mean nothing else.
  if (screen instanceof LeadState && commands.canRun('merge-packets')) {
    return { words: `Drop to merge ${name}`, run: () => mergePackets(screen, paths) };
  }
  return { words: 'To merge packets, drop them on the lead’s desk.' };
}

export function dropOf(services: DropServices, paths: string[]): Drop {
  const name = paths.length === 1 ? fileName(paths[0] ?? '') : counted(paths.length, 'file');
  if (paths.every(isProject)) return dropOfProjects(services, paths, name);
  if (paths.some(isProject)) return { words: 'Drop packets and files to import separately.' };
  const refusal = importRefusal(services);
  if (refusal !== null) return { words: refusal };
  const run = () => {
    services.importing.take(paths);
    services.navigation.show('import');
  };
  return { words: `Drop to preview ${name}`, run };
}
