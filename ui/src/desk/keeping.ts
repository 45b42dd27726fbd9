// Carrying the last round's labels and links into a later one. They are the annotator's own
// decisions, so keeping them does not need them on screen.

import type { Edit } from '../api/types';
import type { InputSnapshot } from '../keys/command';
import { advanceFromLabel, nextInPass } from './advance';
import { labelEdit } from './labelling';
import { linkEdit } from './linking';
import type { DeskState } from './state.svelte';

const NO_ROUND = 'There is no earlier round to keep.';

/** Keeps the last round's label and link. Where it had no link, that is kept too. */
export async function keep(desk: DeskState, snapshot: InputSnapshot) {
  const last = desk.view.last_round;
  const kept = last?.labels[desk.focus];
  if (!last) return desk.status.show(NO_ROUND);
  if (!kept) return desk.status.show(`Round ${last.number} gave this clause no label.`);

  const link = last.links.find(({ source }) => source === desk.focus) ?? null;
  const before = desk.round.labels[desk.focus];
  const isOpen = before === kept ? desk.isLinkOpen() : desk.mayLink(kept, null);
  const edits: Edit[] = [];
  if (before !== kept) edits.push(labelEdit(desk, snapshot, kept, 'kept'));
  if (isOpen || link?.target !== desk.link?.target || link?.type !== desk.link?.type) {
    edits.push(linkEdit(desk, link, 'kept', desk.seen(snapshot).link));
  }
  if (edits.length > 0) await desk.commit(edits, snapshot);
  advanceFromLabel(desk, before === null);
}

/** The edits that give those of these clauses that have no label their last one. */
export function keptLabels(desk: DeskState, snapshot: InputSnapshot, clauses: number[]): Edit[] {
  return clauses.flatMap((index) => {
    const label = desk.round.labels[index] === null && desk.view.last_round?.labels[index];
    return label ? labelEdit(desk, snapshot, label, 'kept', index) : [];
  });
}

/** Keeps all that this round has not decided, except a link that a changed label rules out. */
export async function keepRest(desk: DeskState, snapshot: InputSnapshot) {
  const { view, round, status } = desk;
  const last = view.last_round;
  if (!last) return status.show(NO_ROUND);
  if (round.status === 'finished') return status.show('This round is finished.');

  const labels = round.labels.map((label, index) => label ?? last.labels[index] ?? null);
  const isChanged = (index: number) => labels[index] !== last.labels[index];
  const edits = keptLabels(desk, snapshot, [...labels.keys()]);
  for (const [index, label] of labels.entries()) {
    if (round.refused[index] || round.links.some(({ source }) => source === index)) continue;
    const link = last.links.find(({ source }) => source === index) ?? null;
    const stands = link
      ? !(isChanged(index) || isChanged(link.target)) ||
        desk.mayLink(label, labels[link.target] ?? null)
      : !isChanged(index) && label !== null && desk.mayLink(label, null);
    if (stands) edits.push(linkEdit(desk, link, 'kept', desk.seen(snapshot, index).link, index));
  }
  if (edits.length > 0) await desk.commit(edits, snapshot);

  desk.moveTo(nextInPass(desk, 0) ?? desk.focus);
  status.show(
    edits.length > 0 ? `Kept the rest of round ${last.number}.` : 'Nothing is left to keep.',
  );
}
