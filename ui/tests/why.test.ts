import { expect, test } from 'vitest';
import { CLAUSES, failure, FakeBackend, openWindow, press, settle, textOf } from './fake';

function explaining() {
  const backend = new FakeBackend();
  const asked: number[] = [];
  backend.replies.why = ({ clause }) => {
    asked.push(clause);
    return {
      label: 'claim',
      rival: 'premise',
      reasons: { words: 0.6, position: -0.2, last_round: null, this_round: 0 },
      similar: [{ review: 'r2', number: 2, text: '<b>Soft</b>', label: 'claim', likeness: 0.9 }],
      alignment: {
        target: CLAUSES[2] ?? { start: 0, end: 0 },
        source_words: ['bed', 'soft'],
        target_words: ['I', 'slept'],
        weights: [
          [0.1, 0.9],
          [0.6, 0.4],
        ],
      },
    };
  };
  return { backend, asked };
}

test('= gives the reasons in words, the similar clauses and the alignment', async () => {
  await openWindow(explaining().backend);
  press('=');
  await settle();
  expect([1, 2, 3, 4].map((row) => textOf(`[data-reason]:nth-child(${row})`))).toEqual([
    'Its words 75% for Claim',
    'Its place and neighbours 25% for Premise',
    'Your labels so far no pull',
    '',
  ]);
  expect(textOf('[data-similar]')).toBe('<b>Soft</b> Claim Review 2 · 90% alike');
  expect(document.querySelector('[data-alignment]')?.getAttribute('aria-label')).toMatch(
    /“bed” with “slept”, “soft” with “I”/,
  );
  press('Escape');
  await settle();
  expect([textOf('aside'), textOf('[data-review]')]).toEqual(['', 'Review 1 of 2']);
});

test('no key waits for the answer, and only the latest clause is asked about next', async () => {
  const { backend, asked } = explaining();
  await openWindow(backend);
  const slow = backend.hold('why');
  press('=');
  await settle();
  for (const key of ['4', '5', '6']) {
    press(key);
    await settle();
  }
  expect([backend.edits.length, asked]).toEqual([3, [0]]);
  slow.release();
  await settle();
  expect(asked).toEqual([0, 3]);
  expect(textOf('aside h3')).toBe('Clause 4: Claim rather than Premise');
});

test('says why there is no answer', async () => {
  const backend = new FakeBackend();
  backend.desk().brief.blind = true;
  backend.replies.why = ({ clause }) => {
    if (clause > 0) throw failure('model', 'the encoder stopped');
    return null;
  };
  await openWindow(backend);
  press('=');
  await settle();
  expect(textOf('[data-why]')).toBe('This review gets no suggestions.');
  press('ArrowDown');
  await settle();
  expect(textOf('[data-why] p')).toBe('The encoder stopped.');
});
