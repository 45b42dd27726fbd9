import { expect, test } from 'vitest';
import { CLAUSES, failure, FakeBackend, openWindow, press, settle, textOf } from './fake';

test('paints a label as pending, and says saved only after the reply', async () => {
  const backend = new FakeBackend();
  await openWindow(backend);
  const commit = backend.hold('edit');
  press('2');
  await settle();
  expect([textOf('li .pending'), textOf('[data-saving]')]).toEqual(['Claim', 'Saving…']);
  commit.release();
  await settle();
  expect([textOf('li .pending'), textOf('[data-saving]')]).toEqual(['', '✓ Saved']);
  expect(textOf('[aria-current=true] [data-text]')).toBe('The bed was soft.');
  expect(backend.bookmarks.at(-1)).toEqual({ review: 'r1', clause: CLAUSES[1] });
});

test('applies keys typed ahead in order, across modes, a note and a change of review', async () => {
  const backend = new FakeBackend();
  await openWindow(backend);
  const commit = backend.hold('edit');
  press('1', '2', 'l', 'ArrowUp', 'a', '3', 'n', 'f', '1', ' ', 'é', 'x', 'Backspace', 'Enter');
  press('4', 'f', '6');
  await settle();
  expect(backend.edits).toEqual([]);
  commit.release();
  await settle();
  expect(backend.edits).toMatchObject([
    { label: 'major_claim', clause: CLAUSES[0] },
    { label: 'claim', clause: CLAUSES[1] },
    { source: CLAUSES[2], to: { target: CLAUSES[0], type: 'attack' } },
    { label: 'premise', clause: CLAUSES[2] },
    { edit: 'note', clause: CLAUSES[3], text: 'f1 é' },
    { label: 'background', clause: CLAUSES[3] },
    { edit: 'finish' },
    { label: 'other', clause: CLAUSES[0] },
  ]);
  expect(backend.decisions.at(-1)?.review).toBe('r2');
});

test('after a failure, says so, drops the waiting keys and shows what is committed', async () => {
  const backend = new FakeBackend();
  await openWindow(backend);
  const commit = backend.hold('edit');
  press('1', '2', '3');
  await settle();
  commit.fail('the disk is full');
  await settle();
  expect(textOf('[role=alert] p')).toBe(
    'Not saved. The disk is full. Dropped 2 keys that came after it.',
  );
  expect([textOf('[data-saving]'), textOf('li .chip')]).toEqual(['Not saved', '']);
  press('4');
  await settle();
  expect(backend.edits).toMatchObject([{ label: 'background', clause: CLAUSES[0] }]);
  expect(document.querySelector('[role=alert]')).toBeNull();
});

test('closes a review that has been taken out of the project', async () => {
  const backend = new FakeBackend();
  const workspace = await openWindow(backend);
  backend.replies.open_review = () => {
    throw failure('bad_input', 'the project has no such review');
  };
  workspace.regainFocus();
  await settle();
  expect([workspace.screen, textOf('.remark'), textOf('[role=alert]')]).toEqual([
    'list',
    'That review is no longer in the project.',
    '',
  ]);
});

test('keeps a note in its field when it could not be saved', async () => {
  const backend = new FakeBackend();
  await openWindow(backend);
  const commit = backend.hold('edit');
  press('n', 'o', 'k', 'Enter');
  await settle();
  commit.fail('the disk is full');
  await settle();
  expect(document.querySelector('input')?.value).toBe('ok');
});

test('takes no label from a held key, a composition or a text field', async () => {
  const backend = new FakeBackend();
  await openWindow(backend);
  press(
    { key: '1', code: 'Digit1', repeat: true },
    { key: '1', code: 'Digit1', isComposing: true },
    'n',
  );
  await settle();
  press('1', { key: 'Enter', keyCode: 229 });
  await settle();
  expect(backend.edits).toEqual([]);
  expect(document.activeElement?.id).toBe('draft');
});

test('runs a command typed into the palette before it has opened', async () => {
  const backend = new FakeBackend();
  await openWindow(backend);
  press({ key: 'k', ctrlKey: true }, ...Array.from('as prem'), 'Enter');
  await settle();
  expect(backend.edits).toMatchObject([{ label: 'premise' }]);
});
