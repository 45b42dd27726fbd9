import { expect, test } from 'vitest';
import { likeliestCut, ReviewText } from '../src/review/text';
import { blankRound, FakeBackend, openWindow, press, settle } from './fake';

function wordsOf(text: string) {
  return new ReviewText(text).words({ start: 0, end: Array.from(text).length });
}

test.each([
  'great.|Staff |were |kind',
  'great|Staff',
  'didn’t |like |(the |bar)',
  'Top |👨‍👩‍👧 |hotel',
  'cafe\u0301s |here',
  '很|好',
])('offers the cuts in %s', (cuts) => {
  const words = wordsOf(cuts.replaceAll('|', ''));
  expect(words.map(({ text }) => text).join('|')).toBe(cuts);
});

test.each([
  ['Lovely, and I really do mean every word of it', 'and '],
  ['The room was small but we did not mind it at all', 'but '],
  ['one two three four', 'three '],
])('starts a split of “%s” at “%s”', (text, word) => {
  const words = wordsOf(text);
  expect(words[likeliestCut(words)]?.text).toBe(word);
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
  await openWindow(backend);
  const pieces = () => Array.from(document.querySelectorAll('[data-text]'), (p) => p.textContent);
  expect(pieces()).toEqual([' — ', '😀😀 <b>Wow</b>,  so 𝒷ig.', '\n\nleft out\t', 'שלום', ' \n']);
  expect(document.querySelector('[data-text] b')).toBeNull();

  press('x');
  await settle();
  expect(pieces().join('')).toBe(text);
  press('Enter');
  await settle();
  expect(backend.edits).toEqual([{ edit: 'split', clause: clauses[0], at: 19 }]);
});
