// Keys that the user has changed, laid over the table's own.

import { captionOf, type Chord } from './chord';
import type { Command, Scope } from './command';

/** By a command's id. */
export type Bindings = Record<string, Chord[] | undefined>;

const FIELDS: Scope[] = ['write', 'search', 'palette', 'name', 'reason'];
/** They move the focus, close what is open, or edit text, on every screen. */
const RESERVED = /^((shift\+)?tab|escape|mod\+[acvx])$/;

/** Labels have the scheme's keys, and Escape must always lead out. */
export function canRebind({ fixed, family, group, keys }: Command): boolean {
  return !fixed && !family && group !== undefined && !keys.includes('escape');
}

function meet(one: Command, other: Command): boolean {
  return one.id !== other.id && one.scopes.some((scope) => other.scopes.includes(scope));
}

function refusal(commands: Command[], command: Command, chord: Chord): string | null {
  const key = captionOf(chord);
  if (RESERVED.test(chord)) return `${key} is needed on every screen.`;
  if (command.scopes.some((scope) => FIELDS.includes(scope)) && !/^(mod\+|f\d+$)/.test(chord)) {
    return `This also works while you type, so its key needs ${captionOf('mod')}.`;
  }
  const holder = commands.find(
    (other) => !canRebind(other) && meet(command, other) && other.keys.includes(chord),
  );
  return holder ? `${key} is for “${holder.title}”, and that can’t be changed.` : null;
}

/** A key that this project's scheme gives to a label stays the label's. */
export function withBindings(commands: Command[], bindings: Bindings): Command[] {
  const chosen = commands.flatMap((command) => {
    const keys = canRebind(command) ? bindings[command.id] : undefined;
    return keys ? { ...command, keys: keys.filter((key) => !refusal(commands, command, key)) } : [];
  });
  const isTaken = (command: Command, key: Chord) =>
    chosen.some((other) => meet(command, other) && other.keys.includes(key));
  return commands.map(
    (command) =>
      chosen.find(({ id }) => id === command.id) ?? {
        ...command,
        keys: command.keys.filter((key) => !isTaken(command, key)),
      },
  );
}

/** Gives a command one key, which any command that is live beside it then loses. */
export function rebind(commands: Command[], bindings: Bindings, command: Command, chord: Chord) {
  const refused = refusal(commands, command, chord);
  if (refused !== null) return { bindings: null, remark: refused };
  const losers = commands.filter((other) => meet(command, other) && other.keys.includes(chord));
  const changed = { ...bindings, [command.id]: [chord] };
  for (const { id, keys } of losers) changed[id] = keys.filter((key) => key !== chord);
  const lost = losers.map(({ title }) => ` It is no longer “${title}”.`).join('');
  return { bindings: changed, remark: `${captionOf(chord)} is now “${command.title}”.${lost}` };
}
