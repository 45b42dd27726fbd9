import type { ProjectView } from '../api/types';
import { backupCommands } from '../backups/commands';
import { deskCommands } from '../desk/commands';
import { hubCommands } from '../hub/commands';
import { leadCommands } from '../lead/commands';
import { goldCommands } from '../lead/gold/commands';
import { listCommands } from '../list/commands';
import { lookCommands } from '../looks/commands';
import { modelCommands } from '../models/commands';
import { packetCommands } from '../packet/commands';
import { shellCommands } from '../shell/commands';
import type { Command } from './command';

/** A packet is one person's, and its reviews come from the lead. */
const NOT_IN_PACKETS = ['annotator', 'import'];

/** Every command. Labels take the digits and `q w e y t i o p v b`, so the desk's others don't. */
export function commandTable(project: Pick<ProjectView, 'scheme' | 'is_packet'> | null): Command[] {
  const desk = project ? deskCommands(project.scheme) : [];
  const common = [
    ...desk,
    ...listCommands,
    ...lookCommands,
    ...modelCommands,
    ...shellCommands,
    ...backupCommands,
    ...hubCommands,
  ];
  const gold = project ? goldCommands(project.scheme) : [];
  if (!project?.is_packet) return [...common, ...leadCommands, ...gold];
  return [...common.filter(({ id }) => !NOT_IN_PACKETS.includes(id)), ...packetCommands];
}

/** The commands that have a heading, under it. */
export function byGroup(commands: Command[]): [string, Command[]][] {
  const groups = new Map<string, Command[]>();
  for (const command of commands) {
    if (command.group) groups.set(command.group, [...(groups.get(command.group) ?? []), command]);
  }
  return [...groups];
}
