import type { Edit, Via } from '../api/types';
import { advanceFromLabel } from './advance';
import { linkEdit, takeLink } from './linking';
import type { Moment } from './offers';
import type { DeskState } from './state.svelte';

function labelEdit(desk: DeskState, moment: Moment, label: string | null, via: Via): Edit {
  return { edit: 'label', clause: desk.clause, label, via, shown: desk.seen(moment).label };
}

export async function label(desk: DeskState, moment: Moment, id: string, via: Via = 'chosen') {
  const before = desk.round.labels[desk.focus];
  // Saying the same again would reopen a finished round, and be a step of undo that does nothing.
  const settlesConflict = desk.round.conflicts.some(({ clause }) => clause === desk.focus);
  if (before !== id || settlesConflict) {
    await desk.commit([labelEdit(desk, moment, id, via)], moment);
  }
  advanceFromLabel(desk, before === null);
}

export async function clearLabel(desk: DeskState, moment: Moment) {
  if (desk.round.labels[desk.focus] === null) return;
  await desk.commit([labelEdit(desk, moment, null, 'chosen')], moment);
}

/** Takes the label that was on offer, or for a clause that has a label, the link. */
export async function takeSuggestion(desk: DeskState, moment: Moment) {
  const seen = desk.seen(moment);
  if (desk.round.labels[desk.focus] === null) {
    if (seen.label) await label(desk, moment, seen.label.value, 'accepted');
  } else if (seen.link && !desk.link) {
    await takeLink(desk, moment, seen.link);
  }
}

/** Keeps the last round's label and link. Where it had no link, that is kept too. */
export async function keep(desk: DeskState, moment: Moment) {
  const last = desk.view.last_round;
  const kept = last?.labels[desk.focus];
  if (!last) return desk.workspace.status.say('There is no earlier round to keep.');
  if (!kept) return desk.workspace.status.say(`Round ${last.number} gave this clause no label.`);

  const link = last.links.find(({ source }) => source === desk.focus) ?? null;
  const before = desk.round.labels[desk.focus];
  const edits: Edit[] = [];
  if (before !== kept) edits.push(labelEdit(desk, moment, kept, 'kept'));
  if (link?.target !== desk.link?.target || link?.type !== desk.link?.type) {
    edits.push(linkEdit(desk, link, 'kept', desk.seen(moment).link));
  }
  if (edits.length > 0) await desk.commit(edits, moment);
  if (!link) desk.decline();
  advanceFromLabel(desk, before === null);
}
