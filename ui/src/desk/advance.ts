// Where the focus goes after a decision: through the labels, then the links, then the breaches.

import { labelOf } from './scheme';
import type { DeskState } from './state.svelte';
import { spanKey } from './text';

/** The first clause that passes the test, looking from `start` and around the end. */
export function firstFrom(desk: DeskState, start: number, test: (index: number) => boolean) {
  const count = desk.shownRound.clauses.length;
  for (let step = 0; step < count; step++) {
    if (test((start + step) % count)) return (start + step) % count;
  }
  return undefined;
}

function awaitsLink(desk: DeskState, index: number): boolean {
  if (desk.offer(index).link) return true;
  const { round, view, declined } = desk;
  if (round.status === 'finished' || declined.has(spanKey(desk.span(index)))) return false;
  if (round.links.some((link) => link.source === index)) return false;
  const label = labelOf(desk.scheme, round.labels[index]);
  // Until a model has said which clauses link, stop at each for which the rules name a target.
  const target = round.labels[view.default_targets[index] ?? -1];
  const { clauses, pending } = view.suggestions;
  const byRule = (pending || clauses.length === 0) && label?.targets?.includes(target ?? '');
  return label?.needs_link === true || byRule === true;
}

export function nextUndecided(desk: DeskState, start: number): number | undefined {
  return (
    firstFrom(desk, start, (index) => desk.round.labels[index] === null) ??
    firstFrom(desk, start, (index) => awaitsLink(desk, index))
  );
}

export function nextBreach(desk: DeskState, start: number): number | undefined {
  return firstFrom(desk, start, (index) => desk.round.breaches.some((b) => b.clause === index));
}

export function advanceFromLabel(desk: DeskState, wasUnlabelled: boolean): void {
  const { labels } = desk.round;
  const endsPass = desk.focus === labels.length - 1 || (wasUnlabelled && !labels.includes(null));
  if (desk.checking) desk.moveTo(nextBreach(desk, desk.focus) ?? desk.focus);
  else desk.moveTo(endsPass ? (nextUndecided(desk, 0) ?? desk.focus) : desk.focus + 1);
}

export function advanceFromLink(desk: DeskState): void {
  desk.moveTo((desk.checking ? nextBreach : nextUndecided)(desk, desk.focus) ?? desk.focus);
}
