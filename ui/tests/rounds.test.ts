import { expect, test } from 'vitest';
import {
  blankRound,
  CLAUSES,
  FakeBackend,
  finishedOnce,
  openWindow,
  press,
  settle,
  slowly,
  textOf,
} from './fake';

test('K keeps the label and the link in one decision, and a change is marked', async () => {
  const backend = finishedOnce();
  await openWindow(backend);
  press('r', 'k', 'k', '4');
  await settle();
  expect(backend.decisions[1]).toMatchObject({
    round: 2,
    edits: [
      { label: 'claim', via: 'kept' },
      { to: { target: CLAUSES[0], type: 'attack' }, via: 'kept' },
    ],
  });
  expect(document.querySelectorAll('.changed')).toHaveLength(1);
  expect(textOf('li:nth-child(3) .changed')).toBe('Claim →');
});

test('finishing a second round starts the next review’s, so that its first is not overwritten', async () => {
  const backend = finishedOnce();
  await openWindow(backend);
  press('r', 'k', 'k', 'k', 'k', 'f', '6');
  await settle();
  expect(backend.decisions.filter(({ review }) => review === 'r2')).toMatchObject([
    { round: 2, edits: [{ label: 'other', clause: CLAUSES[0] }] },
  ]);
});

test.each(['Escape', 'j', 'ArrowRight'])(
  'a new round that is left by %s stores nothing',
  async (key) => {
    const backend = finishedOnce();
    await openWindow(backend);
    press('r', key);
    await settle();
    expect(backend.decisions).toEqual([]);
  },
);

test('a blank round stays when the project is read again, or its one decision is undone', async () => {
  const backend = finishedOnce();
  const desk = backend.desk();
  backend.replies.undo = () => (desk.rounds.pop(), { desk, clause: 0, what: 'label' });
  const workspace = await openWindow(backend);
  press('r');
  await settle();
  workspace.regainFocus();
  press('6', 'z', '4');
  await settle();
  expect(backend.decisions.map(({ round }) => round)).toEqual([2, 2]);
});

test('F stops at a link of the last round that this one has not decided', async () => {
  const backend = finishedOnce();
  const workspace = await openWindow(backend);
  press('r', '1', '2', 'ArrowDown', '2', '4', 'End', 'f');
  await settle();
  expect([workspace.desk?.round.status, workspace.desk?.focus]).toEqual(['draft', 1]);
  press('u', 'f');
  await settle();
  expect(backend.desk().rounds[1]).toMatchObject({ status: 'finished', links: [] });
});

test('finishing visits each breach, and goes through only with a reason', async () => {
  const backend = new FakeBackend();
  const breaches = [1, 3].map((clause) => ({
    kind: 'unlinked' as const,
    clause,
    message: 'Link it.',
  }));
  backend.desk().rounds = [{ ...blankRound(1), breaches }];
  const workspace = await openWindow(backend);
  expect(document.querySelector('.problem')).toBeNull();
  for (const clause of [1, 3, 1]) {
    press('f');
    await settle();
    expect(workspace.desk?.focus).toBe(clause);
  }
  expect(textOf('[aria-current=true] .problem')).toBe('⚠ Link it.');
  press({ key: 'F', shiftKey: true }, 'Enter', 'o', 'k', 'Enter');
  await settle();
  expect(backend.edits).toEqual([{ edit: 'finish', override_reason: 'ok' }]);
});

test('shows conflicts, on a clause and on the review', async () => {
  const backend = new FakeBackend();
  const conflicts = [2, null].map((clause) => ({
    event: 'e',
    clause,
    message: `At ${clause ?? 'all'}.`,
  }));
  backend.desk().rounds = [{ ...blankRound(1), conflicts }];
  await openWindow(backend);
  expect([textOf('li:nth-child(3) .problem'), textOf('main > .callout')]).toEqual([
    '⚠ At 2.',
    '⚠ At all.',
  ]);
});

const KEEP_REST = { key: 'K', shiftKey: true };
const CHAIN = [
  { source: 1, target: 0, type: 'attack' },
  { source: 2, target: 1, type: 'support' },
];

test('Shift+K keeps the rest in one decision, and leaves what was changed', async () => {
  const backend = finishedOnce(['major_claim', 'claim', 'premise', 'background'], CHAIN);
  await openWindow(backend);
  press('r', 'End', '6', KEEP_REST);
  await settle();
  expect(backend.decisions).toHaveLength(2);
  expect(backend.decisions[1]?.edits).toMatchObject(Array(5).fill({ via: 'kept' }));
  expect(backend.desk().rounds[1]).toMatchObject({
    labels: ['major_claim', 'claim', 'premise', 'other'],
    links: CHAIN,
  });
});

test('Shift+K drops a link that a changed label rules out, and goes to its clause', async () => {
  const backend = finishedOnce(['major_claim', 'claim', 'premise', 'background'], CHAIN);
  const workspace = await openWindow(backend);
  press('r', 'ArrowDown', '4', 'Home', KEEP_REST);
  await settle();
  expect([backend.desk().rounds[1]?.links, workspace.desk?.focus]).toEqual([[], 2]);
});

test('a later round marks where the suggestion differs from the last round', async () => {
  const backend = finishedOnce();
  backend.suggest(['major_claim', 'claim', 'premise', 'background']);
  await openWindow(backend);
  press('r');
  await settle();
  expect([1, 2, 3, 4].map((line) => textOf(`li:nth-child(${line}) .disputed`))).toEqual([
    '',
    '',
    '≠',
    '',
  ]);
});

test('a later round stops where the suggestion differs from the last round, in label or link', async () => {
  const backend = finishedOnce(['major_claim', 'claim', 'claim', 'background'], []);
  backend.suggest(['major_claim', 'claim', 'claim', 'other'], { 2: [0] });
  await openWindow(backend);
  await slowly('r');
  const doubts = Array.from(document.querySelectorAll('.in-doubt'), (chip) => chip.textContent);
  expect(doubts.map((text) => text.replace(/\s+/g, ' ').trim())).toEqual(['Support 1', 'Other']);
});

test('a comparison finds a clause that is only cut differently', async () => {
  const backend = finishedOnce();
  const desk = backend.desk();
  const [first = blankRound(1)] = desk.rounds;
  desk.rounds.push({ ...first, number: 2, clauses: CLAUSES.with(2, { start: 33, end: 48 }) });
  backend.replies.align = () => first;
  const workspace = await openWindow(backend);
  await slowly('c', ' ');
  expect([workspace.desk?.focus, textOf('[data-recut]')]).toEqual([2, 'Cut differently']);
});
