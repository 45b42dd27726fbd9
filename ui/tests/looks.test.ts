import { expect, test } from 'vitest';
import type { SecondLook } from '../src/api/types';
import { CLAUSES, finishedOnce, openWindow, press, settle, shown, textOf } from './fake';

function look(number: number, index: number, given: string, suggested: string): SecondLook {
  const clause = CLAUSES[index] ?? { start: 0, end: 0 };
  const about = { review: `r${number}`, number, clause, text: `Clause ${index}` };
  return { ...about, given, suggested, shown: shown(suggested), twin: null };
}

async function atList(...looks: SecondLook[]) {
  const backend = finishedOnce();
  for (const review of ['r1', 'r2']) {
    backend.suggest(['major_claim', 'claim', 'claim', 'background'], {}, review);
  }
  backend.replies.second_looks = () => looks;
  const workspace = await openWindow(backend);
  press({ key: 'R', shiftKey: true });
  await settle();
  return { backend, workspace };
}

test('a label and F change one clause, keep the rest and open the next entry', async () => {
  const { backend, workspace } = await atList(
    look(2, 3, 'background', 'other'),
    look(1, 2, 'claim', 'other'),
  );
  expect(textOf('#look-0')).toBe('Review 2 Background Clause 3 The model would say Other.');
  press('Enter');
  await settle();
  expect(textOf('[aria-current=true] .suggested .clipped')).toBe('Other');
  press('Enter', 'f');
  await settle();
  expect(backend.edits[1]).toMatchObject({
    label: 'other',
    via: 'accepted',
    shown: shown('other'),
  });
  expect(backend.desk('r2').rounds).toMatchObject([
    { labels: ['major_claim', 'claim', 'claim', 'background'] },
    {
      status: 'finished',
      labels: ['major_claim', 'claim', 'claim', 'other'],
      links: [{ source: 1, target: 0, type: 'attack' }],
    },
  ]);
  expect([
    workspace.desk?.view.review,
    workspace.desk?.round.number,
    workspace.desk?.focus,
  ]).toEqual(['r1', 2, 2]);

  press('f');
  await settle();
  expect(backend.desk().rounds[1]?.labels).toEqual(backend.desk().rounds[0]?.labels);
  expect(textOf('main h2')).toBe('Nothing is in doubt');
});

test('all that is doubted in a review is seen in one round', async () => {
  const { workspace } = await atList(
    look(1, 3, 'background', 'other'),
    look(1, 1, 'claim', 'other'),
  );
  press('Enter', '6');
  await settle();
  expect([workspace.desk?.focus, document.querySelectorAll('[data-look]').length]).toEqual([1, 2]);
});

test('F stops at a link that the new label needs', async () => {
  const { backend, workspace } = await atList(look(1, 2, 'claim', 'premise'));
  press('Enter', '3', 'f');
  await settle();
  expect([workspace.desk?.round.status, workspace.desk?.focus]).toEqual(['draft', 2]);
  press({ code: 'Digit2', altKey: true }, 'f');
  await settle();
  expect(backend.desk().rounds[1]).toMatchObject({ status: 'finished', links: { length: 2 } });
});

test.each([
  [[], 1],
  [['6'], 0],
])('after the keys %j, Escape takes back the round %i times', async (keys, undone) => {
  const { backend, workspace } = await atList(look(1, 3, 'background', 'other'));
  let undos = 0;
  backend.replies.undo_start = () => (undos++, null);
  press('Enter', ...keys, 'Escape');
  await settle();
  expect([workspace.screen, undos]).toEqual(['looks', undone]);
});

test.each<[string, KeyboardEventInit]>([
  ['the list', { key: 'l', ctrlKey: true }],
  ['the next review', { key: 'ArrowRight' }],
])('going to %s takes back a round that was only opened', async (_, key) => {
  const { backend } = await atList(look(1, 3, 'background', 'other'));
  let undos = 0;
  backend.replies.undo_start = () => (undos++, null);
  press('Enter', key);
  await settle();
  expect(undos).toBe(1);
});
