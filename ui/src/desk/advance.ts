// Where the focus goes after a decision: through the labels, then the links, then the breaches.

import type { DeskState } from './state.svelte';

/** The first clause that passes the test, looking from `start` and around the end. */
export function firstFrom(desk: DeskState, start: number, test: (index: number) => boolean) {
  const count = desk.shownRound.clauses.length;
  for (let step = 0; step < count; step++) {
    if (test((start + step) % count)) return (start + step) % count;
  }
  return undefined;
}

/** Whether the last round linked a clause, and this one has neither linked it nor said not to. */
export function isLinkLeftOpen(desk: DeskState, index: number): boolean {
  const links = desk.view.last_round?.links ?? [];
  return links.some(({ source }) => source === index) && desk.isLinkOpen(index);
}

export function awaitsLink(desk: DeskState, index: number): boolean {
  if (desk.offer(index).link || isLinkLeftOpen(desk, index)) return true;
  const need = desk.view.link_needs[index];
  const { clauses, pending } = desk.view.suggestions;
  // Until a model has said which clauses link, stop at each for which the rules name a target.
  return need === 'required' || (need === 'likely' && (pending || clauses.length === 0));
}

function nextUnlabelled(desk: DeskState, start: number): number | undefined {
  return firstFrom(desk, start, (index) => desk.round.labels[index] === null);
}

/** In reading order, so that a key can go round them all. */
export function nextUndecided(desk: DeskState, start: number): number | undefined {
  return nextUnlabelled(desk, start) ?? firstFrom(desk, start, (index) => awaitsLink(desk, index));
}

/**
 * The next label to give, else the least confident link, so that one key can take those that are
 * left. `clausa simulate` counts keys by the same rules.
 */
export function nextInPass(desk: DeskState, start: number): number | undefined {
  const confidence = (index: number) => desk.offer(index).link?.confidence ?? -1;
  return (
    nextUnlabelled(desk, start) ??
    [...desk.round.clauses.keys()]
      .filter((index) => awaitsLink(desk, index))
      .sort((a, b) => confidence(a) - confidence(b))[0]
  );
}

export function nextBreach(desk: DeskState, start: number): number | undefined {
  return firstFrom(desk, start, (index) => desk.round.breaches.some((b) => b.clause === index));
}

export function advanceFromLabel(desk: DeskState, wasUnlabelled: boolean): void {
  const { labels } = desk.round;
  const isCorrection = !wasUnlabelled && !labels.includes(null) && desk.focus < labels.length - 1;
  if (isCorrection && !desk.checking) desk.moveTo(desk.focus + 1);
  else advance(desk);
}

export function advance(desk: DeskState): void {
  const { focus, round } = desk;
  if (desk.checking) return desk.moveTo(nextBreach(desk, focus) ?? focus);
  // A second look stops only at what is doubted. The rest is kept on finishing.
  const isOpen = (index: number) => round.labels[index] === null && desk.lookAt(index) !== null;
  const isLooking = desk.looks.length > 0 && round.labels.includes(null);
  desk.moveTo((isLooking ? firstFrom(desk, focus, isOpen) : nextInPass(desk, focus)) ?? focus);
}
