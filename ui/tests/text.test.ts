import { expect, test } from 'vitest';
import { ReviewText } from '../src/review/text';
import { blankRound, FakeBackend, openWindow, press, settle } from './fake';

function piecesOf(string: string, kind: 'words' | 'tokens') {
  const text = new ReviewText(string);
  return text[kind]({ start: 0, end: text.length }).map(({ start, end }) => text.slice(start, end));
}

test.each([
  'great.|Staff |were |kind',
  'great|Staff',
  'didn’t |like |(the |bar)',
  'Top |👨‍👩‍👧 |hotel',
  'cafe\u0301s |here',
  '很|好',
])('offers the cuts in %s', (cuts) => {
  expect(piecesOf(cuts.replaceAll('|', ''), 'words')).toEqual(cuts.split(/ ?\|/));
});

test('a trim can stop between a word and its mark', () => {
  expect(piecesOf(' (so, didn’t 😀).', 'tokens').join('|')).toBe('(|so|,|didn’t|😀|)|.');
});

test('words that are left out stand on the line of their sentence', () => {
  const text = new ReviewText('Title\nSo, cars go. I think that air clears, too.\n\nYes.');
  const clauses = [
    { start: 10, end: 17 },
    { start: 32, end: 42 },
    { start: 50, end: 54 },
  ];
  expect(text.spread(clauses).map(({ from, to, after }) => text.slice(from, to) + after)).toEqual([
    'So, cars go. ',
    'I think that air clears, too.\n\n',
    'Yes.',
  ]);
});

test('shows every character as text, and splits by code points', async () => {
  const backend = new FakeBackend();
  const text = ' — 😀😀 <b>Wow</b>,  so 𝒷ig.\n\nleft out\tשלום \n';
  const clauses = [
    { start: 3, end: 26 },
    { start: 37, end: 41 },
  ];
  const round = { ...blankRound(1), clauses, labels: [null, null] };
  Object.assign(backend.desk(), { text, rounds: [round] });
  backend.replies.likely_cuts = () => [{ at: 19, probability: 0.2 }];
  await openWindow(backend);
  const pieces = () => Array.from(document.querySelectorAll('[data-text]'), (p) => p.textContent);
  expect(pieces()).toEqual([' — 😀😀 <b>Wow</b>,  so 𝒷ig.', '\n\n', 'left out\tשלום ', '\n']);
  expect(document.querySelector('[data-text] b')).toBeNull();

  press('x');
  await settle();
  expect(pieces().join('')).toBe(text);
  press('Enter');
  await settle();
  expect(backend.edits).toEqual([{ edit: 'split', clause: clauses[0], at: 19 }]);
});
