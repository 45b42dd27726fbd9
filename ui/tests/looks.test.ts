import { expect, test } from 'vitest';
import type { SecondLook } from '../src/api/types';
import { CLAUSES, finishedOnce, openWindow, press, settle, shown, slowly, textOf } from './fake';

function look(number: number, index: number, given: string, suggested: string): SecondLook {
  const clause = CLAUSES[index] ?? { start: 0, end: 0 };
  const about = { review: `r${number}`, number, clause, text: `Clause ${index}` };
  return { ...about, given, suggested, shown: shown(suggested), twin: null };
}

async function atList(looks: SecondLook[], backend = finishedOnce(), room?: number) {
  for (const review of ['r1', 'r2']) {
    backend.suggest(['major_claim', 'claim', 'claim', 'background'], {}, review);
  }
  backend.replies.second_looks = () => looks;
  const workspace = await openWindow(backend, room);
  press({ key: 'R', shiftKey: true });
  await settle();
  return { backend, workspace };
}

test('a label and F change one clause, keep the rest and open the next entry', async () => {
  const { backend, workspace } = await atList([
    look(2, 3, 'background', 'other'),
    look(1, 2, 'claim', 'other'),
  ]);
  expect(textOf('#look-0')).toBe('Review 2 Background Clause 3 The model would say Other.');
  press('Enter');
  await settle();
  expect(textOf('[aria-current=true] .suggested .clipped')).toBe('Other');
  press('Enter', 'f');
  await settle();
  expect(backend.edits[0]).toMatchObject({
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
  const { workspace } = await atList([
    look(1, 3, 'background', 'other'),
    look(1, 1, 'claim', 'other'),
  ]);
  press('Enter', '6');
  await settle();
  expect([workspace.desk?.focus, document.querySelectorAll('[data-look]').length]).toEqual([1, 2]);
});

test('F stops at a link that the new label needs', async () => {
  const { backend, workspace } = await atList([look(1, 2, 'claim', 'premise')]);
  press('Enter', '3', 'f');
  await settle();
  expect([workspace.desk?.round.status, workspace.desk?.focus]).toEqual(['draft', 2]);
  press({ code: 'Digit2', altKey: true }, 's', 'f');
  await settle();
  expect(backend.desk().rounds[1]).toMatchObject({ status: 'finished', links: { length: 2 } });
});

async function withoutMajorClaim() {
  const links = [1, 2].map((source) => ({ source, target: 0, type: 'support' }));
  const opened = await atList([look(1, 0, 'major_claim', 'claim')], finishedOnce(undefined, links));
  press('Enter');
  await settle();
  press('Enter', 'f');
  await settle();
  return { ...opened, links };
}

test('F stops at each link that a change has left without its target', async () => {
  const { backend, workspace } = await withoutMajorClaim();
  const stops = [workspace.desk?.focus];
  for (const key of ['f', 'u', 'f', 'u']) {
    press(key);
    await settle();
    stops.push(workspace.desk?.focus);
  }
  expect([stops, workspace.desk?.round.status]).toEqual([[1, 1, 2, 2, 3], 'draft']);
  press('f');
  await settle();
  expect(backend.desk().rounds[1]).toMatchObject({ status: 'finished', links: [] });
});

test('with the label put back, F keeps those links after all', async () => {
  const { backend, links } = await withoutMajorClaim();
  press('Home', '1', 'f');
  await settle();
  expect(backend.desk().rounds[1]).toMatchObject({ status: 'finished', links });
});

test('F stands only by the doubted labels that were on screen', async () => {
  const looks = [look(1, 0, 'major_claim', 'claim'), look(1, 3, 'background', 'other')];
  const { backend, workspace } = await atList(looks, finishedOnce(), 2);
  press('Enter', 'f');
  await settle();
  expect(backend.edits).toEqual([]);
  press('f');
  await settle();
  expect([workspace.desk?.round.labels, workspace.desk?.focus]).toEqual([
    ['major_claim', null, null, null],
    3,
  ]);
  press('f');
  await settle();
  expect(backend.desk().rounds[1]?.status).toBe('finished');
});

test.each<[KeyboardEventInit, string]>([
  [{ key: 'Escape' }, 'looks'],
  [{ key: 'j' }, 'looks'],
  [{ key: 'l', ctrlKey: true }, 'list'],
  [{ key: 'ArrowRight' }, 'desk'],
])('an entry that is opened and left by %j stores nothing', async (key, screen) => {
  const { backend, workspace } = await atList([look(1, 3, 'background', 'other')]);
  press('Enter', key);
  await settle();
  expect([workspace.screen, backend.decisions]).toEqual([screen, []]);
});

test('with suggestions off, an entry still offers its own, and "Why?" asks about that', async () => {
  const { backend } = await atList([look(1, 3, 'background', 'other')]);
  const asked: (string | null)[] = [];
  backend.replies.why = ({ label }) => (asked.push(label), null);
  backend.desk().suggestions.clauses = [];
  await slowly('Enter', '=');
  expect(asked).toEqual(['other']);
  await slowly('Enter');
  expect(backend.edits).toMatchObject([{ label: 'other', via: 'accepted' }]);
});
