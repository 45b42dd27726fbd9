// The one pass through a review, by whose rules `clausa simulate` counts keys too.

import { expect, test } from 'vitest';
import { alt, blankRound, CLAUSES, click, FakeBackend, goTo, openWindow, press } from './fake';
import { settle, shift, shown, slowly, textOf } from './fake';

const LABELS = ['major_claim', 'claim', 'premise', 'premise'];
const support = (source: number, target: number) => ({ source, target, type: 'support' });
const LINKS = [support(1, 0), support(2, 1), support(3, 1)];

function suggesting(...doubts: number[]) {
  const backend = new FakeBackend();
  for (const { review } of backend.desks) {
    backend.suggest(LABELS, { 1: [0], 2: [1, 0], 3: [1, 0] }, review);
  }
  return backend.doubt(doubts);
}

async function focusAfterEach(backend: FakeBackend, ...keys: Parameters<typeof press>) {
  const workspace = await openWindow(backend);
  const visited = [];
  for (const key of keys) {
    await slowly(key);
    visited.push(workspace.desk?.focus);
  }
  return visited;
}

const places = () =>
  Array.from(document.querySelectorAll<HTMLElement>('.sheet li'), (li) => li.dataset.place ?? '');
const round = (backend: FakeBackend) => backend.desk().rounds[0];

test('Enter goes to the doubt that is marked, and there takes the stretch as one decision', async () => {
  const backend = suggesting(2);
  await openWindow(backend);
  expect([places(), textOf('.in-doubt')]).toEqual([['', '', 'next', ''], 'Premise']);
  await slowly('Enter');
  expect([places(), textOf('[data-command=take]')]).toEqual([
    ['', 'passed', '', 'next'],
    'Enter Take 2',
  ]);
  expect(textOf('[aria-live]')).toMatch(
    /^Clause 2: The bed.*Clause 3: I slept.*label is in doubt$/,
  );
  await slowly('Enter');
  expect(backend.decisions[1]?.edits).toMatchObject([
    { clause: CLAUSES[1], label: 'claim', via: 'bulk', shown: shown('claim') },
    { source: CLAUSES[1], to: { target: CLAUSES[0] }, via: 'bulk', shown: shown('support', 0) },
    { clause: CLAUSES[2], label: 'premise', via: 'accepted' },
    { source: CLAUSES[2], to: { target: CLAUSES[1] }, via: 'accepted' },
  ]);
});

test('a doubt that was skipped is not taken, and the focus comes back to it', async () => {
  const backend = suggesting(1, 2);
  expect(await focusAfterEach(backend, 'Enter', ' ', 'Enter', 'Enter')).toEqual([1, 2, 3, 1]);
  expect(round(backend)?.labels).toEqual(['major_claim', null, 'premise', 'premise']);
});

test('a likely label with a likely link is in doubt, at the weaker of the two', async () => {
  const backend = suggesting();
  const entry = backend.desk().suggestions.clauses[2];
  Object.assign(entry?.label ?? {}, { confidence: 0.7 });
  Object.assign(entry?.links[0] ?? {}, { confidence: 0.65 });
  expect(await focusAfterEach(backend, 'Enter')).toEqual([2]);
  expect(textOf('.in-doubt')).toBe('Support 2');
});

test('F takes what is left and finishes, but no doubt, and no review that is untouched', async () => {
  const backend = suggesting(2);
  expect(await focusAfterEach(backend, 'f', 'Enter', 'End', 'f')).toEqual([0, 2, 3, 2]);
  expect([backend.edits.length, textOf('[data-command=finish]')]).toEqual([1, 'F Take 3, finish']);
  await slowly('f', 'f');
  expect(round(backend)).toMatchObject({ status: 'finished', labels: LABELS, links: LINKS });
  expect(backend.decisions.filter(({ review }) => review === 'r2')).toEqual([]);
});

test.for([
  ['.', [...LABELS.slice(0, 2), null, 'premise']],
  [shift('Enter'), LABELS],
] as const)('%j takes its suggestions in view as one decision', async ([key, labels]) => {
  const backend = suggesting(2);
  await focusAfterEach(backend, key);
  expect([backend.decisions.length, round(backend)?.labels]).toEqual([1, labels]);
});

test.for([
  ['a', { target: CLAUSES[1], type: 'attack' }],
  ['u', null],
  [shift('L'), { target: CLAUSES[0], type: 'support' }],
] as const)('%j mends the link, takes the label with it, and goes on', async ([key, to]) => {
  const backend = suggesting();
  expect(await focusAfterEach(backend, goTo(3), key)).toEqual([2, 3]);
  expect(backend.decisions).toMatchObject([
    {
      edits: [
        { clause: CLAUSES[2], label: 'premise', via: 'accepted' },
        { source: CLAUSES[2], to, via: 'chosen', shown: shown('support', 1) },
      ],
    },
  ]);
});

test('a target is named by its number, and nothing is saved until the type is chosen', async () => {
  const backend = suggesting();
  await focusAfterEach(backend, 'End', alt(1));
  expect([backend.edits, textOf('[data-link=aiming]')]).toEqual([[], 'Support 1']);
  await slowly('a');
  expect(round(backend)?.links).toEqual([{ source: 3, target: 0, type: 'attack' }]);
});

test('numbers of two digits reach a clause and name a target', async () => {
  const backend = new FakeBackend();
  const clauses = Array.from({ length: 15 }, (_, at) => ({ start: 2 * at, end: 2 * at + 1 }));
  const rounds = [{ ...blankRound(1), clauses, labels: clauses.map(() => null) }];
  Object.assign(backend.desk(), { text: 'a '.repeat(15), rounds });
  const workspace = await openWindow(backend, 15);
  await slowly(goTo(1), goTo(2));
  expect(workspace.desk?.focus).toBe(11);
  await slowly(goTo(1), alt(1), '4', 's');
  expect(round(backend)?.links).toEqual([support(0, 13)]);
});

test('with no suggestions, a label waits for its link where the rules have a target', async () => {
  const backend = new FakeBackend();
  // The first claim has nothing to point at yet, and is come back to.
  const keys = ['2', '1', '2', 'a', '3', 's', 's'];
  backend.desk().default_targets = [1, 0, 1, 2];
  expect(await focusAfterEach(backend, ...keys)).toEqual([1, 2, 2, 3, 3, 0, 1]);
  expect(round(backend)?.links).toMatchObject([{ type: 'attack' }, support(3, 2), support(0, 1)]);
});

test('a run takes one label, and then one target, each as one decision', async () => {
  const backend = new FakeBackend();
  backend.desk().default_targets = [1, 0, 0, 0];
  await focusAfterEach(backend, '1', shift('ArrowDown'), shift('ArrowDown'), '3', 'a');
  expect(backend.decisions.map(({ edits }) => edits.length)).toEqual([1, 3, 3]);
  expect(round(backend)).toMatchObject({
    labels: ['major_claim', 'premise', 'premise', 'premise'],
    links: [1, 2, 3].map((source) => ({ source, target: 0, type: 'attack' })),
  });
});

test('a run stays selected after its label, and can link to one of its own clauses', async () => {
  const backend = suggesting();
  await focusAfterEach(backend, 'End', shift('ArrowUp'), '3', shift('ArrowUp'), alt(2), 'a');
  expect(round(backend)).toMatchObject({
    labels: [null, null, 'premise', 'premise'],
    links: [2, 3].map((source) => ({ source, target: 1, type: 'attack' })),
  });
});

test('a label that can have no link takes the clause’s link away in the same decision', async () => {
  const backend = suggesting();
  await focusAfterEach(backend, shift('Enter'), 'End', '4');
  expect([backend.decisions.length, round(backend)?.links]).toEqual([2, LINKS.slice(0, 2)]);
});

test('by mouse: a suggestion, a runner-up, and a run', async () => {
  const backend = suggesting(2);
  await openWindow(backend);
  await click('li:nth-child(2) .suggested');
  expect(textOf('li:nth-child(3) .runner-up')).toBe('Recommendation 5');
  await click('.runner-up');
  expect(round(backend)).toMatchObject({
    labels: [null, 'claim', 'recommendation', null],
    links: [support(1, 0)],
  });
  const shifted = new MouseEvent('click', { bubbles: true, shiftKey: true });
  document.querySelector('li:nth-child(3) [data-text]')?.dispatchEvent(shifted);
  await click('[data-command="label:other"]');
  expect(round(backend)?.labels).toEqual([null, 'claim', 'other', 'other']);
});

test('shows the review’s title, and pins the major claim and the target of a long one', async () => {
  const backend = suggesting();
  backend.desk().meta = { hotel: 'Alder', Review_Title: 'This place is fine' };
  await openWindow(backend, 2);
  await slowly('End');
  expect([textOf('[data-round] h2'), textOf('[data-pin="0"]'), textOf('[data-pin="1"]')]).toEqual([
    'This place is fine',
    'Major claim 1 A fine stay.',
    'Claim 2 The bed was soft.',
  ]);
});

test('Enter says why it has nothing to take', async () => {
  const backend = new FakeBackend();
  backend.project.suggestions_on = false;
  await openWindow(backend);
  press('Enter');
  await settle();
  expect(textOf('.remark')).toBe('Suggestions are off, so choose a label.');
});
