// A key acts only on what was on screen when it went down, and `shown` says only that.

import { expect, test } from 'vitest';
import { alt, CLAUSES, click, FakeBackend, finishedOnce, openWindow, press } from './fake';
import { settle, shift, shown, slowly, textOf } from './fake';

const LABELS = ['major_claim', 'claim', 'premise', 'premise'];
const IGNORED = 'Ignored a key, since what it acts on was not on screen.';

function suggesting(backend = new FakeBackend()) {
  for (const desk of backend.desks) {
    backend.suggest(LABELS, { 1: [0], 2: [1, 0], 3: [1, 0] }, desk.review);
  }
  return backend;
}

/** Both reviews are labelled, and the first is open at its top. */
async function atLinks(room: number) {
  const backend = suggesting();
  for (const { rounds } of backend.desks) {
    Object.assign(rounds[0] ?? {}, { status: 'draft', labels: [...LABELS] });
  }
  return { backend, workspace: await openWindow(backend, room) };
}

test.for(['.', shift('Enter')])('%j takes only the suggestions in view', async (key) => {
  const backend = suggesting();
  await openWindow(backend, 3);
  press(key, key);
  await settle();
  expect(backend.desk().rounds[0]?.labels).toEqual([...LABELS.slice(0, 3), null]);
  await slowly(key);
  expect(backend.desk().rounds[0]?.labels).toEqual(LABELS);
});

test('the focus stops at the fold, and neither Enter nor F takes what has scrolled off', async () => {
  const backend = suggesting();
  const workspace = await openWindow(backend, 2);
  await slowly('Enter');
  expect(workspace.desk?.focus).toBe(2);
  await slowly('End', 'Enter');
  expect(backend.desk().rounds[0]?.labels).toEqual(['major_claim', null, 'premise', 'premise']);
  await slowly('End', 'f');
  expect([backend.desk().rounds[0]?.labels[1], workspace.desk?.focus]).toEqual([null, 1]);
});

test('from the palette, it takes what was in view when that opened', async () => {
  const backend = suggesting();
  await openWindow(backend, 2);
  press('End', { key: 'k', ctrlKey: true }, ...Array.from('not in doubt'));
  await settle();
  await slowly('Enter');
  expect(backend.desk().rounds[0]?.labels).toEqual([...LABELS.slice(0, 2), null, null]);
});

test('typed ahead past the fold, Enter takes nothing, and a label’s key logs no suggestion', async () => {
  const backend = suggesting();
  await openWindow(backend, 2);
  press('Enter', 'Enter');
  await settle();
  expect([backend.edits.length, textOf('.remark')]).toEqual([1, IGNORED]);
  press('4', '6');
  await settle();
  expect(backend.edits.slice(1)).toMatchObject([
    { clause: CLAUSES[2], label: 'background', shown: shown('premise') },
    { clause: CLAUSES[3], label: 'other', shown: null },
  ]);
});

const LINK_KEYS = [
  ['Enter'],
  ['s'],
  ['a'],
  ['u'],
  [alt(1), 's'],
  ['l', 'Enter'],
  ['l', 'ArrowUp', 's'],
];

test.for(LINK_KEYS)('%j typed ahead decides no link that was off screen', async (keys) => {
  const { backend, workspace } = await atLinks(2);
  press('End', ...keys, 'ArrowRight', 'ArrowDown', ...keys, '6');
  await settle();
  expect([backend.decisions, workspace.scope]).toMatchObject([
    [{ review: 'r2', edits: [{ clause: CLAUSES[1], label: 'other' }] }],
    'label',
  ]);
});

test.for(LINK_KEYS)('%j typed ahead decides a link that was in view', async (keys) => {
  const { backend } = await atLinks(4);
  press('End', ...keys);
  await settle();
  expect(backend.edits.at(-1)).toMatchObject({ source: CLAUSES[3], shown: shown('support', 1) });
});

test.for([['s'], ['l', 'Enter']])('%j takes no proposal that came after it', async (keys) => {
  const backend = new FakeBackend();
  backend.suggest(['major_claim']);
  await openWindow(backend);
  suggesting(backend);
  press('ArrowDown', '2', 'Home', 'ArrowDown', ...keys);
  await settle();
  expect([backend.desk().rounds[0]?.links, textOf('.remark')]).toEqual([[], IGNORED]);
});

test('with no model, S typed ahead links by the rules', async () => {
  const backend = new FakeBackend();
  backend.desk().default_targets = [null, 0, null, null];
  await openWindow(backend);
  press('1', '2', 's');
  await settle();
  expect(backend.edits[2]).toMatchObject({ to: { target: CLAUSES[0] }, shown: null });
});

test('Tab typed ahead takes nothing from a shortlist that was never drawn', async () => {
  const { backend } = await atLinks(4);
  press('End', 'l', 'Tab', 'Enter');
  await settle();
  expect(backend.edits).toEqual([]);
});

test('a target that has not been read is pinned, and only then can be linked to', async () => {
  const backend = suggesting();
  const workspace = await openWindow(backend, 2);
  press('ArrowDown', alt(4), 'a');
  await settle();
  expect([backend.edits, textOf('.remark')]).toEqual([[], IGNORED]);
  await slowly(alt(4));
  expect([workspace.scope, textOf('[data-pin="3"] .prose')]).toEqual(['link', 'We came in May.']);
  await slowly('a');
  expect(backend.edits).toMatchObject([{ to: { target: CLAUSES[3] }, shown: shown('support', 0) }]);
});

test('a link to a clause that has not been on screen is not taken in bulk', async () => {
  const backend = new FakeBackend();
  backend.suggest(['major_claim', 'premise', 'other', 'claim'], { 1: [3] });
  const workspace = await openWindow(backend, 2);
  await slowly(shift('Enter'));
  expect([backend.edits.length, workspace.desk?.focus]).toEqual([1, 1]);
  await slowly('Enter');
  expect(backend.edits[2]).toMatchObject({ to: { target: CLAUSES[3] }, via: 'accepted' });
});

test('a click takes a suggestion on a line that the edge cuts through', async () => {
  const backend = suggesting();
  await openWindow(backend, 2.5);
  await click('li:nth-child(3) .suggested');
  expect(backend.edits).toMatchObject([{ clause: CLAUSES[2], shown: shown('premise') }, {}]);
});

test('keeping the rest keeps it all, and logs the suggestions in view', async () => {
  const backend = suggesting(finishedOnce());
  await openWindow(backend, 2);
  await slowly('r', { key: 'K', shiftKey: true });
  expect(backend.edits.flatMap((edit) => (edit.edit === 'label' ? [edit.shown] : []))).toEqual([
    shown('major_claim'),
    shown('claim'),
    null,
    null,
  ]);
});
