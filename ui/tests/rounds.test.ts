import { expect, test } from 'vitest';
import { blankRound, CLAUSES, FakeBackend, openWindow, press, settle, textOf } from './fake';

function finishedOnce(): FakeBackend {
  const backend = new FakeBackend();
  for (const desk of backend.desks) {
    const labels = ['major_claim', 'claim', 'claim', 'background'];
    const links = [{ source: 1, target: 0, type: 'attack' }];
    desk.rounds = [{ ...blankRound(1), status: 'finished', labels, links }];
  }
  return backend;
}

test('K keeps the label and the link in one decision, and a change is marked', async () => {
  const backend = finishedOnce();
  await openWindow(backend);
  press('r', 'k', 'k', '4');
  await settle();
  expect(backend.decisions[2]).toMatchObject({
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
  expect(backend.decisions.slice(-2)).toMatchObject([
    { review: 'r2', round: 2, edits: [{ edit: 'start' }] },
    { review: 'r2', round: 2, edits: [{ label: 'other', clause: CLAUSES[0] }] },
  ]);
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
