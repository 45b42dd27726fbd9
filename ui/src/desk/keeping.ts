// Carrying the last round's labels and links into a later one.

import type { Edit } from '../api/types';
import { advanceFromLabel, nextInPass } from './advance';
import { labelEdit } from './labelling';
import { linkEdit } from './linking';
import type { Moment } from './offers';
import { mayLink } from './scheme';
import type { DeskState } from './state.svelte';
import { spanKey } from './text';

const NO_ROUND = 'There is no earlier round to keep.';

/** Keeps the last round's label and link. Where it had no link, that is kept too. */
export async function keep(desk: DeskState, moment: Moment) {
  const last = desk.view.last_round;
  const kept = last?.labels[desk.focus];
  if (!last) return desk.workspace.status.say(NO_ROUND);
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

/** Keeps all that this round has not decided, except a link that a changed label rules out. */
export async function keepRest(desk: DeskState, moment: Moment) {
  const { view, round, scheme, workspace } = desk;
  const last = view.last_round;
  if (!last) return workspace.status.say(NO_ROUND);
  if (round.status === 'finished') return workspace.status.say('This round is finished.');

  const labels = round.labels.map((label, index) => label ?? last.labels[index] ?? null);
  const isChanged = (index: number) => labels[index] !== last.labels[index];
  const edits = labels.flatMap((label, index) =>
    label === round.labels[index] ? [] : [labelEdit(desk, moment, label, 'kept', index)],
  );
  for (const link of last.links) {
    const { source, target } = link;
    const isDecided =
      round.links.some((other) => other.source === source) ||
      desk.declined.has(spanKey(desk.span(source)));
    const stillFits =
      !(isChanged(source) || isChanged(target)) ||
      mayLink(scheme, labels[source] ?? null, labels[target] ?? null);
    if (isDecided || !stillFits) continue;
    edits.push(linkEdit(desk, link, 'kept', desk.seen(moment, source).link, source));
  }
  if (edits.length > 0) await desk.commit(edits, moment);

  const linked = new Set(last.links.map(({ source }) => source));
  desk.decline([...labels.keys()].filter((index) => !isChanged(index) && !linked.has(index)));
  desk.moveTo(nextInPass(desk, 0) ?? desk.focus);
  workspace.status.say(
    edits.length > 0 ? `Kept the rest of round ${last.number}.` : 'Nothing is left to keep.',
  );
}
