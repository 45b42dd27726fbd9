import { characterOf, chordOf, type Chord } from '../keys/chord';
import type { Actions } from './actions';
import type { Commands } from './commands.svelte';

/**
 * Puts a key in the queue, unless it belongs to the control that has the focus.
 *
 * What a key means is decided at its turn, since the keys before it may change the mode.
 */
export function routeKey(actions: Actions, commands: Commands, event: KeyboardEvent): void {
  actions.clock.touch();
  const chord = chordOf(event);
  const character = characterOf(event);
  // A held key must not press a button again, or the one that has taken its place.
  if (event.repeat && chord !== null && pressesButton(event, chord)) return event.preventDefault();
  if (actions.queue.busy) {
    // Without this, a held arrow would run on after its release.
    if (event.repeat && chord !== null) return event.preventDefault();
    if (chord === null && (character === null || event.key === 'Process')) return;
  } else if (chord === null || !commandAt(commands, chord) || isNative(commands, event, chord)) {
    return;
  }

  event.preventDefault();
  actions.act((snapshot) => {
    const command = chord === null ? undefined : commandAt(commands, chord);
    if (!command) return typeAhead(commands, chord, character);
    if (event.repeat && !command.repeats) return;
    return command.run(snapshot);
  });
}

function commandAt({ all, scope }: Commands, chord: Chord) {
  return all.find((command) => command.scopes.includes(scope) && command.keys.includes(chord));
}

function pressesButton({ target }: KeyboardEvent, chord: Chord): boolean {
  const isButton = target instanceof Element && target.matches('button, summary');
  return isButton && (chord === 'enter' || chord === 'space');
}

function isNative(commands: Commands, event: KeyboardEvent, chord: Chord): boolean {
  const { target } = event;
  if (!(target instanceof Element) || chord === 'escape') return false;
  if (pressesButton(event, chord)) return true;
  if (target.matches('[data-scrolls]:focus-visible')) return /^(arrow|page|home|end)/.test(chord);
  // A screen's own fields have scopes of their own, which bind no character.
  const isOtherField = target.matches('input, textarea, select') && !commands.field;
  return isOtherField && !chord.startsWith('mod+');
}

/** Gives a field the keys that were typed before it had opened. */
function typeAhead({ field }: Commands, chord: Chord | null, character: string | null): void {
  if (!field) return;
  if (chord === 'backspace') field.text = field.text.replace(/.$/su, '');
  else if (character !== null) field.text += character;
}
