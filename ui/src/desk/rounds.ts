// Finishing a round, starting the next, and going from review to review.

import type { Filter, ReviewQuery, Step } from '../api/types';
import { nextBreach, nextInPass } from './advance';
import { keepRest } from './keeping';
import type { Moment } from './offers';
import { showAnswer } from './practice';
import type { DeskState } from './state.svelte';

/** These lists shrink as the work is done, so going round again comes to an end. */
const SHRINKING: Filter[] = ['open', 'new', 'draft', 'returned'];

const LINK_IS_OPEN = 'Kept the rest. Decide this clause, and then finish.';

export async function finish(desk: DeskState, moment: Moment, reason: string | null = null) {
  if (desk.looks.length > 0 && desk.round.labels.includes(null)) {
    await keepRest(desk, moment);
    // A changed label may have left a link to decide.
    if (nextInPass(desk, 0) !== undefined) return desk.workspace.status.say(LINK_IS_OPEN);
  }
  if (desk.round.status !== 'finished') {
    if (reason === null && desk.round.breaches.length > 0) {
      desk.moveTo(nextBreach(desk, desk.checking ? desk.focus + 1 : 0) ?? desk.focus);
      desk.checking = true;
      return;
    }
    await desk.commit([{ edit: 'finish', override_reason: reason }], moment);
    if (desk.view.brief.practice_answer) return showAnswer(desk);
  }
  desk.mode = { kind: 'label' };
  await goOn(desk, moment, 'Finished');
}

export function leaveAnswer(desk: DeskState, moment: Moment) {
  return goOn(desk, moment, 'Finished');
}

export async function finishAnyway(desk: DeskState, moment: Moment) {
  const { breaches, status, override_reason } = desk.round;
  if (breaches.length === 0 || status === 'finished') return finish(desk, moment);
  desk.checking = true;
  desk.draft.text = override_reason ?? '';
  desk.mode = { kind: 'write', what: 'reason' };
}

export async function skip(desk: DeskState, moment: Moment) {
  if (desk.looks.length > 0) {
    // The last round stands, so there is nothing to record.
    await desk.workspace.looks.leave();
    return desk.workspace.looks.goOn(desk.view.review, moment);
  }
  // Skipping would take a finished round out of the corpus.
  if (desk.round.status === 'finished') return stepReview(desk, 'next');
  if (desk.round.status !== 'skipped') await desk.commit([{ edit: 'skip' }], moment);
  await goOn(desk, moment, 'Skipped');
}

export async function startRound(desk: DeskState, moment: Moment) {
  const { number, status } = desk.round;
  if (status !== 'finished') return desk.workspace.status.say(`Finish round ${number} first.`);
  await desk.commit([{ edit: 'start' }], moment, { round: number + 1 });
  desk.moveTo(0);
}

export async function stepReview({ workspace, view }: DeskState, step: Step) {
  const { query } = workspace.list;
  const review = await workspace.backend.call('step_review', { from: view.review, step, query });
  const end = step === 'next' ? 'last' : 'first';
  if (review === null) return workspace.status.say(`This is the ${end} review of the list.`);
  await workspace.looks.dropUntouchedRound();
  await workspace.openReview(review);
}

/** Opens the next review that needs the kind of work that this one just had. */
async function goOn(desk: DeskState, moment: Moment, done: string) {
  const { workspace, view, round } = desk;
  workspace.touring = null;
  if (desk.looks.length > 0) {
    await workspace.looks.goOn(view.review, moment);
    return workspace.status.say(`${done} review ${view.number}.`);
  }
  // Practice leads on to the rest of the work.
  if (workspace.list.filter === 'practice') workspace.list.filter = 'all';
  const { filter, search } = workspace.list.query;
  // A round that the lead asked for is work to do, like a first one.
  const isOwnRound = round.number > view.brief.round;
  const inRound = isOwnRound ? 'finished' : 'open';
  const query: ReviewQuery = { search, filter: filter === 'all' ? inRound : filter };
  const after = (from: string | null, filter = query.filter) =>
    workspace.backend.call('step_review', { from, step: 'next', query: { search, filter } });

  // Practice comes first, so a newcomer stays with it until it is done.
  const isPractising = view.brief.is_practice && query.filter === 'open';
  let review = isPractising ? await after(null, 'practice') : null;
  if (!isOwnRound) review ??= await workspace.modelSettings.mostInformative(view.review);
  review ??= await after(isPractising ? null : view.review);
  if (SHRINKING.includes(query.filter)) review ??= await after(null);
  if (review === null) {
    await workspace.showList();
    return workspace.status.say(`${done} review ${view.number}, the last one to do in this list.`);
  }
  const next = await workspace.openReview(review);
  if (isOwnRound && next.round.status === 'finished' && next.round.number < round.number) {
    await startRound(next, moment);
  }
  workspace.status.say(`${done} review ${view.number}.`);
}
