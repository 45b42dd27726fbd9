import type { InputSnapshot } from '../keys/command';
import { likeliestCut } from '../review/text';
import type { DeskState } from './state.svelte';

const LOCKED = 'The lead has locked the cuts in this stage. Flag a clause that is cut wrongly.';

export function startSplit(desk: DeskState): void {
  if (desk.view.brief.cuts_locked) return desk.status.show(LOCKED);
  const words = desk.text.words(desk.clause);
  if (words.length < 2) return desk.status.show('A clause of one word can’t be split.');
  desk.mode = { kind: 'split', words, cut: likeliestCut(words) };
}

export function moveCut(desk: DeskState, step: number): void {
  const { mode } = desk;
  if (mode.kind !== 'split') return;
  desk.mode = { ...mode, cut: Math.max(1, Math.min(mode.cut + step, mode.words.length - 1)) };
}

export async function commitSplit(desk: DeskState, snapshot: InputSnapshot, cut?: number) {
  const { mode } = desk;
  const word = mode.kind === 'split' && mode.words[cut ?? mode.cut];
  if (!word) return;
  desk.mode = { kind: 'label' };
  await desk.commit([{ edit: 'split', clause: desk.clause, at: word.start }], snapshot);
  // The first part keeps the label, so the second is the one that needs a decision.
  desk.moveTo(desk.round.labels[desk.focus] === null ? desk.focus : desk.focus + 1);
}

export async function merge(desk: DeskState, snapshot: InputSnapshot, side: 'next' | 'previous') {
  if (desk.view.brief.cuts_locked) return desk.status.show(LOCKED);
  const index = side === 'next' ? desk.focus : desk.focus - 1;
  const [first, second] = [desk.round.clauses[index], desk.round.clauses[index + 1]];
  if (!first || !second) return desk.status.show(`There is no ${side} clause.`);
  await desk.commit([{ edit: 'merge', first, second }], snapshot);
  desk.moveTo(index);
}
