import type { Moment } from './offers';
import { finish } from './rounds';
import type { DeskState } from './state.svelte';

type Subject = 'clause' | 'review';

function noteOn(desk: DeskState, subject: Subject) {
  return desk.round.notes.find(
    ({ clause }) => clause === (subject === 'clause' ? desk.focus : null),
  );
}

export async function toggleFlag(desk: DeskState, moment: Moment, subject: Subject) {
  const clause = subject === 'clause' ? desk.clause : null;
  await desk.commit([{ edit: 'flag', clause, flagged: !noteOn(desk, subject)?.flagged }], moment);
}

export function startNote(desk: DeskState, subject: Subject): void {
  desk.draft.text = noteOn(desk, subject)?.text ?? '';
  desk.mode = { kind: 'write', what: `${subject} note` };
}

/** Saves the note, or finishes with the reason. A failure leaves the text in its field. */
export async function commitDraft(desk: DeskState, moment: Moment) {
  const { mode } = desk;
  if (mode.kind !== 'write') return;
  const text = desk.draft.text.trim();
  if (mode.what === 'reason') {
    if (text === '') return desk.workspace.status.say('Give a reason, or go back and fix it.');
    return finish(desk, moment, text);
  }
  const subject = mode.what === 'clause note' ? 'clause' : 'review';
  if (text !== (noteOn(desk, subject)?.text ?? '')) {
    const clause = subject === 'clause' ? desk.clause : null;
    await desk.commit([{ edit: 'note', clause, text }], moment);
  }
  desk.mode = { kind: 'label' };
}
