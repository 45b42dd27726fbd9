// The key map's passes through a review, by which `clausa simulate` counts keys too.

import { expect, test } from 'vitest';
import type { Sureness } from '../src/api/types';
import { CLAUSES, click, FakeBackend, openWindow, press, settle, shown, textOf } from './fake';

const LABELS = ['major_claim', 'claim', 'premise', 'premise'];
const alt = (digit: number, shiftKey = false) => ({
  code: `Digit${digit}`,
  altKey: true,
  shiftKey,
});

function suggesting(sureness: Sureness[], links: Record<number, number[]> = {}) {
  const backend = new FakeBackend();
  backend.suggest(LABELS, links);
  const { clauses } = backend.desk().suggestions;
  clauses.forEach((entry, index) => (entry.sureness = sureness[index] ?? 'confident'));
  return { backend, clauses };
}

async function focusAfterEach(backend: FakeBackend, ...keys: Parameters<typeof press>) {
  const workspace = await openWindow(backend);
  const visited = [];
  for (const key of keys) {
    press(key);
    await settle();
    visited.push(workspace.desk?.focus);
  }
  return visited;
}

test('. takes the confident labels as one decision, and goes to the first that is left', async () => {
  const { backend } = suggesting(['confident', 'unsure', 'confident', 'likely']);
  expect(await focusAfterEach(backend, 'End', '.')).toEqual([3, 1]);
  expect(backend.decisions).toMatchObject([
    {
      edits: [
        { clause: CLAUSES[0], label: 'major_claim', via: 'bulk', shown: shown('major_claim') },
        { clause: CLAUSES[2], label: 'premise', via: 'bulk', shown: shown('premise') },
      ],
    },
  ]);
  expect(textOf('.remark')).toBe('Took 2 confident labels.');
  press('.');
  await settle();
  expect([backend.decisions.length, textOf('.remark')]).toEqual([
    1,
    'No suggestion in view is confident.',
  ]);
});

test('a queued . takes only what looked confident when it went down', async () => {
  const { backend } = suggesting(['confident', 'likely', 'confident', 'likely']);
  await openWindow(backend);
  const commit = backend.hold('edit');
  press('4', '.');
  for (const entry of backend.desk().suggestions.clauses) entry.sureness = 'confident';
  commit.release();
  await settle();
  expect(backend.desk().rounds[0]?.labels).toEqual(['background', null, 'premise', null]);
});

test('only an unsure suggestion shows its runner-up, which a click gives', async () => {
  const { backend } = suggesting(['confident', 'unsure', 'likely']);
  await openWindow(backend);
  expect([1, 2, 3].map((line) => textOf(`li:nth-child(${line}) .runner-up`))).toEqual([
    '',
    '5 Recommendation',
    '',
  ]);
  await click('.runner-up');
  expect(backend.edits).toMatchObject([
    { clause: CLAUSES[1], label: 'recommendation', via: 'chosen', shown: shown('claim') },
  ]);
});

test('a label, or a correction, leads to the next unlabelled clause, around the end', async () => {
  const keys = ['ArrowDown', '2', 'ArrowDown', '3', 'ArrowDown', '4', '3'];
  expect(await focusAfterEach(new FakeBackend(), ...keys)).toEqual([1, 2, 3, 0, 1, 2, 0]);
});

test('the link pass starts with no proposal, and then goes from the least confident', async () => {
  const { backend, clauses } = suggesting([], { 1: [0], 2: [1] });
  Object.assign(clauses[2]?.links[0] ?? {}, { confidence: 0.4 });
  expect(await focusAfterEach(backend, '.', alt(2), 'Enter')).toEqual([3, 2, 1]);
  press({ key: 'Enter', shiftKey: true });
  await settle();
  expect(backend.edits.at(-1)).toMatchObject({ source: CLAUSES[1], via: 'bulk' });
});

test('with no model, the link pass stops where the rules name a target', async () => {
  const backend = new FakeBackend();
  backend.desk().allowed_targets.claim = ['recommendation'];
  backend.desk().default_targets = [null, 0, null, null];
  expect(await focusAfterEach(backend, '5', '2', '4', '4')).toEqual([1, 2, 3, 1]);
});

test.each([
  ['the proposed type', alt(1), 0, 'attack'],
  ['the other type', alt(1, true), 0, 'support'],
])('Alt and a digit links to that allowed target, with %s', async (_, key, target, type) => {
  const { backend, clauses } = suggesting([], { 2: [1, 0], 3: [1] });
  Object.assign(clauses[2]?.links[0] ?? {}, { value: 'attack' });
  expect(await focusAfterEach(backend, '.', key)).toEqual([2, 3]);
  expect(backend.edits.at(-1)).toMatchObject({
    source: CLAUSES[2],
    to: { target: CLAUSES[target], type },
    via: 'chosen',
    shown: shown('attack', 1),
  });
});

test('targets show their numbers while a link is awaited, and take a click', async () => {
  const { backend } = suggesting([], { 2: [1], 3: [1] });
  await openWindow(backend);
  const numbers = () => [1, 2, 3, 4].map((line) => textOf(`li:nth-child(${line}) [data-target]`));
  press(alt(1));
  await settle();
  expect([numbers().join(''), textOf('.remark')]).toEqual(['', 'Label the clause first.']);
  press('.', alt(3));
  await settle();
  expect(numbers()).toEqual(['Alt+1', 'Alt+2', '', '']);
  expect(textOf('.remark')).toBe('This clause has no target 3.');
  await click('[data-target="1"]');
  expect(backend.desk().rounds[0]?.links).toEqual([{ source: 2, target: 0, type: 'support' }]);
});
