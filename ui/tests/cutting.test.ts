import { expect, test } from 'vitest';
import type { Edit } from '../src/api/types';
import { CLAUSES, click, FakeBackend, openWindow, press, settle, shift, slowly } from './fake';
import { textOf } from './fake';

// "A fine stay. The bed was soft. I slept till ten. We came in May."
const [FIRST, SECOND, THIRD] = CLAUSES;
const [BED, WAS, SLEPT] = [17, 21, 33];

async function atSecond(cuts = [{ at: WAS, probability: 0.4 }]) {
  const backend = new FakeBackend();
  backend.suggest(['other', 'other', 'other', 'other']);
  backend.replies.likely_cuts = () => [{ at: BED, probability: 0.1 }, ...cuts];
  const workspace = await openWindow(backend);
  await slowly(' ');
  return { backend, workspace };
}

const span = (start: number, end: number) => ({ start, end });

test.for<[string, Parameters<typeof press>, Partial<Edit>[]]>([
  ['a split at the mark', [shift('X')], [{ edit: 'split', clause: SECOND, at: WAS }]],
  ['a split at the next likely place', ['x', 'Tab', 'Enter'], [{ edit: 'split', at: BED }]],
  [
    'a cut moved on',
    [shift('ArrowRight'), 'Enter'],
    [{ edit: 'resize', clause: SECOND, to: span(13, 32) }],
  ],
  [
    'a cut moved back',
    [shift('ArrowLeft'), shift('ArrowLeft'), 'Enter'],
    [{ edit: 'resize', clause: THIRD, to: span(WAS, 48) }],
  ],
  [
    'both edges trimmed',
    [shift('T'), 'ArrowRight', 'Tab', 'ArrowLeft', 'Enter'],
    [{ edit: 'resize', clause: SECOND, to: span(BED, 29) }],
  ],
  [
    'a run merged',
    ['Home', shift('ArrowDown'), shift('ArrowDown'), 'm'],
    [
      { edit: 'merge', first: FIRST, second: SECOND },
      { edit: 'merge', first: span(0, 30), second: THIRD },
    ],
  ],
])('%s is one decision', async ([, keys, edits]) => {
  const { backend } = await atSecond();
  await slowly(...keys);
  expect(backend.decisions).toMatchObject([{ edits }]);
});

test('a cut that is put back, or cancelled, saves nothing', async () => {
  const { backend } = await atSecond();
  await slowly(shift('ArrowRight'), 'ArrowLeft', 'Enter', shift('T'), 'ArrowRight', 'Escape');
  expect(backend.decisions).toEqual([]);
});

test('a doubtful cut, made or not, is marked and is a stop', async () => {
  const { workspace } = await atSecond([
    { at: WAS, probability: 0.4 },
    { at: 49, probability: 0.6 },
  ]);
  expect([workspace.desk?.focus, textOf('.doubtful')]).toEqual([1, 'was soft.']);
  expect(document.querySelector('li:nth-child(3)[data-place=next] .grip.doubtful')).not.toBeNull();
});

test('typed ahead, the key for a split at the mark cuts nothing that it has not shown', async () => {
  const { backend } = await atSecond([{ at: SLEPT, probability: 0.1 }]);
  await slowly('Home');
  press('ArrowDown', 'ArrowDown', shift('X'));
  await settle();
  expect(backend.decisions).toEqual([]);
});

test('a cut is dragged from its grip to a word', async () => {
  const { backend } = await atSecond();
  const point = async (type: string, selector: string) => {
    const event = new MouseEvent(type, { bubbles: true, buttons: 1 });
    document.querySelector(selector)?.dispatchEvent(event);
    await settle();
  };
  await point('pointerdown', 'li:nth-child(2) .grip');
  await point('pointerenter', 'li:nth-child(3) .word:nth-child(2)');
  expect([textOf('.before'), backend.decisions]).toEqual(['slept', []]);
  await point('pointerup', 'li:nth-child(3) .word:nth-child(2)');
  await click('li:nth-child(1) [data-text]');
  expect(backend.edits).toEqual([{ edit: 'resize', clause: SECOND, to: span(13, SLEPT - 1) }]);
});
