/** A key with its modifiers, such as `3`, `shift+f` or `mod+enter`. `mod` is Ctrl or Command. */
export type Chord = string;

const MODIFIERS = new Set(['Shift', 'Control', 'Alt', 'AltGraph', 'Meta', 'CapsLock', 'NumLock']);

/** Null for a key that is not ours: a lone modifier, or part of an input method's composition. */
export function chordOf(event: KeyboardEvent): Chord | null {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- WebKit ends a composition before its last keydown
  if (event.isComposing || event.keyCode === 229) return null;
  if (MODIFIERS.has(event.key)) return null;
  const mod = event.ctrlKey || event.metaKey ? 'mod+' : '';
  const shift = event.shiftKey ? 'shift+' : '';
  // By position, so that the keypad works, and AZERTY's top row without Shift.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];

  // With anything else, Alt types a character or belongs to the system. Windows's AltGr is Ctrl+Alt.
  if (event.altKey) return digit && !mod ? `alt+${shift}${digit}` : null;
  // Layouts differ on whether these need Shift, and some put them on a digit's key.
  if (['?', '/', '.', '='].includes(event.key)) return mod + event.key;
  // AZERTY has the minus on the key of 6.
  if (mod && event.key === '-') return 'mod+-';
  if (digit) return mod + digit;
  // A chord's parts are joined by this sign.
  if (event.key === '+') return `${mod}plus`;
  return mod + shift + nameOf(event);
}

function nameOf({ key, code }: KeyboardEvent): string {
  if (key === ' ') return 'space';
  // GTK gives Shift+Tab no name.
  if (code === 'Tab') return 'tab';
  // Where the decimal sign is a comma, that key is still the keypad's point.
  if (code === 'NumpadDecimal' && key === ',') return '.';
  // A Greek or Cyrillic layout has no Latin letters, so there the position decides.
  const position = /^Key([A-Z])$/.exec(code)?.[1];
  const isOtherScript = /^\p{L}$/u.test(key) && !/\p{Script=Latin}/u.test(key);
  return (isOtherScript && position ? position : key).toLowerCase();
}

/** What the key would have typed into a text field. */
export function characterOf(event: KeyboardEvent): string | null {
  const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
  return !isShortcut && !event.isComposing && /^.$/u.test(event.key) ? event.key : null;
}

const CAPTIONS: Record<string, string> = {
  arrowup: '↑',
  arrowdown: '↓',
  arrowleft: '←',
  arrowright: '→',
  escape: 'Esc',
  pageup: 'PgUp',
  pagedown: 'PgDn',
  plus: '+',
};

/** How a chord is written for people. */
export function captionOf(chord: Chord, mac = navigator.userAgent.includes('Macintosh')): string {
  const caption = (part: string) => {
    if (part === 'mod') return mac ? '⌘' : 'Ctrl';
    if (part === 'alt' && mac) return '⌥';
    return CAPTIONS[part] ?? part.charAt(0).toUpperCase() + part.slice(1);
  };
  return chord.split('+').map(caption).join('+');
}
