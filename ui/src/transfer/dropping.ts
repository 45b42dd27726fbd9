// What dropping files on the window would do.

import { isProject, mergePackets } from '../lead/packets/exchange';
import { updatePacket } from '../packet/commands';
import { counted, fileName } from '../shell/wording';
import type { Workspace } from '../shell/workspace.svelte';
import type { ImportState } from './import.svelte';

/** With nothing to run, the words say why. */
export interface Drop {
  words: string;
  run?: () => unknown;
}

function canRun(workspace: Workspace, id: string): boolean {
  const command = workspace.command(id);
  return command !== undefined && workspace.reaches(command);
}

/** Why nothing can be imported now, if that is so. */
export function importRefusal(workspace: Workspace): string | null {
  const { project, scope } = workspace;
  if (project?.annotator == null) return 'Make or open a project first, and then import into it.';
  if (project.is_packet) return 'A packet’s reviews come from the lead, so it takes no import.';
  const isFree = scope === 'transfer' || canRun(workspace, 'import');
  return isFree ? null : 'Finish what is under way, and then import.';
}

function dropOfProjects(workspace: Workspace, paths: string[], name: string): Drop {
  const { backend, project, screen } = workspace;
  if (screen === 'start') {
    const [path, ...others] = paths;
    if (path === undefined || others.length > 0) return { words: 'Open one project at a time.' };
    const run = () => workspace.open(backend.call('open_project', { path }));
    return { words: `Drop to open ${name}`, run };
  }
  if (project?.is_packet) {
    if (!canRun(workspace, 'update-packet')) {
      return { words: 'To update your packet, drop the newer one on the list of reviews.' };
    }
    return { words: `Drop to update from ${name}`, run: () => updatePacket(workspace, paths) };
  }
  // A merge can't be undone, so it takes a drop only where the lead can mean nothing else.
  if (screen === 'lead' && canRun(workspace, 'merge-packets')) {
    return { words: `Drop to merge ${name}`, run: () => mergePackets(workspace, paths) };
  }
  return { words: 'To merge packets, drop them on the lead’s desk.' };
}

export function dropOf(workspace: Workspace, form: ImportState, paths: string[]): Drop {
  const name = paths.length === 1 ? fileName(paths[0] ?? '') : counted(paths.length, 'file');
  if (paths.every(isProject)) return dropOfProjects(workspace, paths, name);
  if (paths.some(isProject)) return { words: 'Drop packets apart from files to import.' };
  const refusal = importRefusal(workspace);
  if (refusal !== null) return { words: refusal };
  const run = () => {
    form.take(paths);
    workspace.show('import');
  };
  return { words: `Drop to preview ${name}`, run };
}
