import type { Edit, Via } from '../api/types';
import { counted } from '../shell/wording';
import { advanceFromLabel, nextInPass } from './advance';
import { takeLink } from './linking';
import { isConfident, type Moment } from './offers';
import type { DeskState } from './state.svelte';

export function labelEdit(
  desk: DeskState,
  moment: Moment,
  label: string | null,
  via: Via,
  index = desk.focus,
): Edit {
  const shown = desk.seen(moment, index).label;
  return { edit: 'label', clause: desk.span(index), label, via, shown };
}

export async function label(desk: DeskState, moment: Moment, id: string, via: Via = 'chosen') {
  const before = desk.round.labels[desk.focus];
  // Saying the same again would reopen a finished round, and be a step of undo that does nothing.
  const settlesConflict = desk.round.conflicts.some(({ clause }) => clause === desk.focus);
  const moveOn = () => advanceFromLabel(desk, before === null);
  if (before === id && !settlesConflict) moveOn();
  else await desk.commit([labelEdit(desk, moment, id, via)], moment, moveOn);
}

export async function clearLabel(desk: DeskState, moment: Moment) {
  if (desk.round.labels[desk.focus] === null) return;
  await desk.commit([labelEdit(desk, moment, null, 'chosen')], moment);
}

/** Takes the label that was on offer, or for a clause that has a label, the link. */
export async function takeSuggestion(desk: DeskState, moment: Moment) {
  const [seen, offer] = [desk.seen(moment), desk.offer()];
  const isLabelled = desk.round.labels[desk.focus] !== null;
  if (!isLabelled && seen.label) await label(desk, moment, seen.label.value, 'accepted');
  else if (isLabelled && seen.link && !desk.link) await takeLink(desk, moment, seen.link);
  else if (offer.label ?? offer.link) desk.ignoreKey();
}

/** Takes, as one decision, the confident labels that were in view when the key went down. */
export async function takeConfident(desk: DeskState, moment: Moment) {
  const { status } = desk.workspace;
  const edits = desk.round.labels.flatMap((given, index) => {
    const seen = desk.seen(moment, index);
    if (given !== null || !isConfident(seen)) return [];
    return [labelEdit(desk, moment, seen.label.value, 'bulk', index)];
  });
  if (edits.length === 0) return status.say('No suggestion in view is confident.');
  await desk.commit(edits, moment);
  desk.moveTo(nextInPass(desk, 0) ?? desk.focus);
  status.say(`Took ${counted(edits.length, 'confident label')}.`);
}
