import type { Scheme } from '../api/types';
import { deskCommands } from '../desk/commands';
import { listCommands } from '../list/commands';
import { shellCommands } from '../shell/commands';
import type { Command } from './command';

/** Every command. Labels take the digits and `q w e y t i o p v b`, so the desk's others don't. */
export function commandTable(scheme: Scheme | undefined): Command[] {
  return [...(scheme ? deskCommands(scheme) : []), ...listCommands, ...shellCommands];
}

/** The commands that have a heading, under it. */
export function byGroup(commands: Command[]): [string, Command[]][] {
  const groups = new Map<string, Command[]>();
  for (const command of commands) {
    if (command.group) groups.set(command.group, [...(groups.get(command.group) ?? []), command]);
  }
  return [...groups];
}
