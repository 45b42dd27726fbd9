import type { InputSnapshot } from '../keys/command';
import type { TypedField } from '../services/typed.svelte';
import { finish } from './rounds';
import type { DeskState } from './state.svelte';

type Subject = 'clause' | 'review';

function noteOn(desk: DeskState, index: number | null) {
  return desk.round.notes.find(({ clause }) => clause === index);
}

/** The field of the note on a clause, or with null on the review. */
function noteField(desk: DeskState, index: number | null): TypedField {
  const place = index === null ? 'review' : desk.span(index).start;
  return desk.services.typed.field(`note ${desk.view.review} ${place}`, noteOn(desk, index)?.text);
}

/** What was typed for a note, and left without saving it. */
export function unsavedNote(desk: DeskState, index: number | null): string {
  if (desk.mode.kind === 'write' || desk.mode.kind === 'compare') return '';
  const field = noteField(desk, index);
  return field.isUnsaved ? field.text : '';
}

export async function toggleFlag(desk: DeskState, snapshot: InputSnapshot, subject: Subject) {
  const [index, clause] = subject === 'clause' ? [desk.focus, desk.clause] : [null, null];
  await desk.commit([{ edit: 'flag', clause, flagged: !noteOn(desk, index)?.flagged }], snapshot);
}

export function startNote(desk: DeskState, subject: Subject): void {
  const field = noteField(desk, subject === 'clause' ? desk.focus : null);
  desk.mode = { kind: 'write', what: `${subject} note`, field };
}

/** Saves the note, or finishes with the reason. A failure leaves the text in its field. */
export async function commitDraft(desk: DeskState, snapshot: InputSnapshot) {
  const { mode } = desk;
  if (mode.kind !== 'write') return;
  if (mode.what !== 'reason') return saveNote(desk, snapshot);
  const reason = mode.field.text.trim();
  if (reason === '') return desk.status.show('Give a reason, or go back and fix it.');
  await finish(desk, snapshot, reason);
  if (desk.round.status === 'finished') mode.field.forget();
}

/** Saves the note that is being written, if one is. */
export async function saveNote(desk: DeskState, snapshot: InputSnapshot) {
  const { mode } = desk;
  if (mode.kind !== 'write' || mode.what === 'reason') return;
  if (mode.field.isUnsaved) {
    const clause = mode.what === 'clause note' ? desk.clause : null;
    await desk.commit([{ edit: 'note', clause, text: mode.field.text.trim() }], snapshot);
  }
  mode.field.forget();
  desk.mode = { kind: 'label' };
}
