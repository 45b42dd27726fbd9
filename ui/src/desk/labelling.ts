import type { Edit, Via } from '../api/types';
import type { InputSnapshot } from '../keys/command';
import { counted } from '../parts/wording';
import { advanceFromLabel, nextInPass } from './advance';
import { takeLink } from './linking';
import { isConfident } from './offers';
import type { DeskState } from './state.svelte';

export function labelEdit(
  desk: DeskState,
  snapshot: InputSnapshot,
  label: string | null,
  via: Via,
  index = desk.focus,
): Edit {
  const shown = desk.seen(snapshot, index).label;
  return { edit: 'label', clause: desk.span(index), label, via, shown };
}

export async function label(
  desk: DeskState,
  snapshot: InputSnapshot,
  id: string,
  via: Via = 'chosen',
) {
  const before = desk.round.labels[desk.focus];
  // Giving the same label again would reopen a finished round, and add an empty undo step.
  const settlesConflict = desk.round.conflicts.some(({ clause }) => clause === desk.focus);
  const moveOn = () => advanceFromLabel(desk, before === null);
  if (before === id && !settlesConflict) moveOn();
  else await desk.commit([labelEdit(desk, snapshot, id, via)], snapshot, moveOn);
}

export async function clearLabel(desk: DeskState, snapshot: InputSnapshot) {
  if (desk.round.labels[desk.focus] === null) return;
  await desk.commit([labelEdit(desk, snapshot, null, 'chosen')], snapshot);
}

/** Takes the label that was on offer, or for a clause that has a label, the link. */
export async function takeSuggestion(desk: DeskState, snapshot: InputSnapshot) {
  const [seen, offer] = [desk.seen(snapshot), desk.offer()];
  const isLabelled = desk.round.labels[desk.focus] !== null;
  if (!isLabelled && seen.label) await label(desk, snapshot, seen.label.value, 'accepted');
  else if (isLabelled && seen.link && !desk.link) await takeLink(desk, snapshot, seen.link);
  else if (offer.label ?? offer.link) desk.ignoreKey();
}

/** Takes, as one decision, the confident labels that were in view when the key went down. */
export async function takeConfident(desk: DeskState, snapshot: InputSnapshot) {
  const { status } = desk;
  const edits = desk.round.labels.flatMap((given, index) => {
    const seen = desk.seen(snapshot, index);
    if (given !== null || !isConfident(seen)) return [];
    return [labelEdit(desk, snapshot, seen.label.value, 'bulk', index)];
  });
  if (edits.length === 0) return status.show('No suggestion in view is confident.');
  await desk.commit(edits, snapshot);
  desk.moveTo(nextInPass(desk, 0) ?? desk.focus);
  status.show(`Took ${counted(edits.length, 'confident label')}.`);
}
