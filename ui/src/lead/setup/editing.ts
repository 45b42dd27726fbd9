// Changes to a draft of the scheme. The app checks the result again when it is saved.

import type { Label, LinkType, Scheme } from '../../api/types';

/** As in crates/corpus/src/scheme.rs: the keys that no command has, and colour-blind-safe colours. */
export const LABEL_KEYS = Array.from('1234567890qweytiopvb');
// prettier-ignore
export const PALETTE = [
  '#d55e00', '#0072b2', '#009e73', '#e69f00', '#cc79a7', '#8a8f98', '#56b4e9', '#882255', '#999933', '#332288',
];

export type Entry = Label | LinkType;

/** An id is permanent and appears in exports, so it is a plain form of the original name. */
function idFor(name: string, entries: Entry[]): string {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu);
  const stem = words?.join('_') ?? 'unnamed';
  let id = stem;
  for (let count = 2; entries.some((entry) => entry.id === id); count++) id = `${stem}_${count}`;
  return id;
}

function freeKey({ labels }: Scheme): string {
  return LABEL_KEYS.find((key) => !labels.some((label) => label.key === key)) ?? '';
}

export function addLabel(scheme: Scheme, name: string): string {
  const { labels } = scheme;
  const id = idFor(name, labels);
  const color = PALETTE.find((color) => !labels.some((label) => label.color === color));
  labels.push({
    id,
    name,
    key: freeKey(scheme),
    color: color ?? PALETTE[labels.length % PALETTE.length] ?? '',
    definition: '',
    examples: [],
    at_most: null,
    targets: null,
    needs_link: false,
    retired: false,
    merged_into: null,
  });
  return id;
}

export function addLinkType({ link_types }: Scheme, name: string): string {
  const id = idFor(name, link_types);
  link_types.push({ id, name, definition: '', retired: false, merged_into: null });
  return id;
}

export function siblingsOf(scheme: Scheme, entry: Entry): Entry[] {
  return 'key' in entry ? scheme.labels : scheme.link_types;
}

/** The label that had the key gets this one's in exchange. */
export function setKey({ labels }: Scheme, label: Label, key: string): void {
  const holder = labels.find((other) => other.key === key);
  if (holder) holder.key = label.key;
  label.key = key;
}

export function retire(entry: Entry): void {
  entry.retired = true;
  if ('key' in entry) entry.key = '';
}

/** Whatever was merged into `entry` follows it, since a merge can't point at another. */
export function merge(scheme: Scheme, entry: Entry, into: string): void {
  for (const other of siblingsOf(scheme, entry)) {
    if (other.id === entry.id || other.merged_into === entry.id) other.merged_into = into;
  }
  retire(entry);
}

/** Takes back a retirement or a merge. */
export function restore(scheme: Scheme, entry: Entry): void {
  entry.retired = false;
  entry.merged_into = null;
  if ('key' in entry) entry.key = freeKey(scheme);
}

/** Only for an entry that was never saved, so that no annotation has it. */
export function remove(scheme: Scheme, entry: Entry): void {
  const { id } = entry;
  const siblings = siblingsOf(scheme, entry);
  if ('key' in entry) {
    for (const label of scheme.labels) label.targets &&= label.targets.filter((to) => to !== id);
  }
  siblings.splice(siblings.indexOf(entry), 1);
  for (const other of siblings) if (other.merged_into === id) restore(scheme, other);
}

/** Why the scheme can't be saved, where annotators could not tell its entries apart. */
export function problemOf({ labels, link_types }: Scheme): string | null {
  if (labels.every(({ retired }) => retired)) return 'Keep at least one label in use.';
  for (const entries of [labels, link_types]) {
    const names = entries.filter(({ retired }) => !retired).map(({ name }) => name.trim());
    if (names.includes('')) return 'Give every label and link type a name.';
    const folded = names.map((name) => name.toLowerCase());
    const twice = names.find((name, index) => folded.indexOf(name.toLowerCase()) !== index);
    if (twice) return `Two are called “${twice}”. Rename one, or merge them.`;
  }
  return null;
}
