// A key acts only on what was on screen when it went down, and `shown` says only that.

import { expect, test } from 'vitest';
import {
  CLAUSES,
  click,
  FakeBackend,
  finishedOnce,
  openWindow,
  press,
  settle,
  shown,
  textOf,
} from './fake';

const LABELS = ['major_claim', 'claim', 'premise', 'premise'];
const ALL_LINKS = { key: 'Enter', shiftKey: true };
const alt = (digit: number) => ({ code: `Digit${digit}`, altKey: true });
const IGNORED = 'Ignored a key, since what it acts on was not on screen.';

function suggesting(backend = new FakeBackend()) {
  for (const desk of backend.desks) {
    backend.suggest(LABELS, { 1: [0], 2: [1, 0], 3: [1, 0] }, desk.review);
    for (const entry of desk.suggestions.clauses) entry.sureness = 'confident';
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

/** Lets the screen be painted after each key. */
async function slowly(...keys: Parameters<typeof press>) {
  for (const key of keys) {
    press(key);
    await settle();
  }
}

test('. takes the confident labels in view, as many as its button says', async () => {
  const backend = suggesting();
  await openWindow(backend, 3);
  expect(textOf('[data-command=take-confident]')).toBe('. Take 3 confident');
  press('.', '.');
  await settle();
  expect(backend.desk().rounds[0]?.labels).toEqual([...LABELS.slice(0, 3), null]);
  await slowly('.');
  expect(backend.desk().rounds[0]?.labels).toEqual(LABELS);
});

test('from the palette, it takes what was in view when that opened', async () => {
  const backend = suggesting();
  await openWindow(backend, 2);
  press('End', { key: 'k', ctrlKey: true }, ...Array.from('confident'));
  await settle();
  await slowly('Enter');
  expect(backend.desk().rounds[0]?.labels).toEqual([...LABELS.slice(0, 2), null, null]);
});

test('typed ahead past the fold, Enter takes nothing, and a label’s key logs no suggestion', async () => {
  const backend = suggesting();
  await openWindow(backend, 2);
  press('Enter', 'Enter', 'Enter');
  await settle();
  expect([backend.edits.length, textOf('.remark')]).toEqual([2, IGNORED]);
  press('4', '6');
  await settle();
  expect(backend.edits.slice(2)).toMatchObject([
    { clause: CLAUSES[2], label: 'background', shown: shown('premise') },
    { clause: CLAUSES[3], label: 'other', shown: null },
  ]);
});

test('Shift+Enter takes the proposed links in view', async () => {
  const { backend } = await atLinks(3);
  await slowly(ALL_LINKS);
  expect(backend.edits).toMatchObject([{ source: CLAUSES[1] }, { source: CLAUSES[2] }]);
});

const LINK_KEYS = [['Enter'], ['s'], ['a'], ['u'], [alt(1)], ['l', 'Enter'], ['l', 'ArrowUp', 's']];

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
  expect(backend.edits).toMatchObject([{ source: CLAUSES[3], shown: shown('support', 1) }]);
});

test.for([['s'], ['l', 'Enter']])('%j takes no proposal that came after it', async (keys) => {
  const backend = suggesting();
  await openWindow(backend);
  press('1', '2', 'ArrowUp', ...keys);
  await settle();
  expect([backend.desk().rounds[0]?.links, textOf('.remark')]).toEqual([[], IGNORED]);
});

test('with no model, S typed ahead links by the rules', async () => {
  const backend = new FakeBackend();
  backend.desk().default_targets = [null, 0, null, null];
  await openWindow(backend);
  press('1', '2', 'ArrowUp', 's');
  await settle();
  expect(backend.edits[2]).toMatchObject({ to: { target: CLAUSES[0] }, shown: null });
});

test('Tab typed ahead takes nothing from a shortlist that was never drawn', async () => {
  const { backend } = await atLinks(4);
  press('End', 'l', 'Tab', 'Enter');
  await settle();
  expect(backend.edits).toEqual([]);
});

test('a target that is out of view is shown first, and Enter links to it', async () => {
  const { backend, workspace } = await atLinks(2);
  await slowly('End', alt(1));
  expect([backend.edits, workspace.scope, textOf('.aimed .number')]).toEqual([[], 'link', '1']);
  await slowly('Enter');
  expect(backend.edits).toMatchObject([
    { source: CLAUSES[3], to: { target: CLAUSES[0] }, via: 'chosen', shown: shown('support', 1) },
  ]);
});

test.for(['Enter', 's'])(
  '%s shows a proposed target that was never on screen, before linking',
  async (key) => {
    const backend = new FakeBackend();
    backend.suggest(['claim', 'other', 'other', 'major_claim'], { 0: [3] });
    await openWindow(backend, 2);
    await slowly('2', 'ArrowUp', ALL_LINKS, key);
    expect([backend.edits.length, textOf('.aimed .number')]).toEqual([1, '4']);
    await slowly('Escape', key);
    expect(backend.edits[1]).toMatchObject({
      to: { target: CLAUSES[3] },
      shown: shown('support', 3),
    });
  },
);

test('a click takes a suggestion on a line that the edge cuts through', async () => {
  const backend = suggesting();
  await openWindow(backend, 2.5);
  await click('li:nth-child(3) .suggested');
  expect(backend.edits).toMatchObject([{ clause: CLAUSES[2], shown: shown('premise') }]);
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
