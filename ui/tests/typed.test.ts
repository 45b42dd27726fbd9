// Typed text outlives its screen, its project and the window.

import { expect, test } from 'vitest';
import type { Inspection } from '../src/api/types';
import type { PendingDecision } from '../src/lead/adjudication/decisions';
import {
  change,
  CLAUSES,
  click,
  closeWindow,
  FakeBackend,
  openWindow,
  press,
  settle,
  textOf,
} from './fake';

const valueOf = (selector: string) => document.querySelector<HTMLInputElement>(selector)?.value;

async function restart(backend: FakeBackend) {
  await closeWindow();
  return openWindow(backend);
}

async function writingNote() {
  const backend = new FakeBackend();
  backend.replies.open_project = () => backend.project;
  await openWindow(backend);
  press('n', 'h', 'm');
  await settle();
  return backend;
}

test.for<[string, (backend: FakeBackend) => unknown]>([
  ['the list', () => click('header .button')],
  ['another project', ({ frame }) => frame.open('other.clausa')],
])('going to %s saves the note that is being written', async ([, leave]) => {
  const backend = await writingNote();
  await leave(backend);
  await settle();
  expect([backend.edits, backend.typed]).toEqual([
    [{ edit: 'note', clause: CLAUSES[0], text: 'hm' }],
    {},
  ]);
});

test.for<[string, (backend: FakeBackend) => unknown]>([
  ['Escape', () => press('Escape')],
  ['closing the window', restart],
])('after %s, a note waits under its clause', async ([, leave]) => {
  const backend = await writingNote();
  await leave(backend);
  await settle();
  expect([backend.edits, textOf('li:first-child .note')]).toEqual([[], 'Note not saved hm']);
  press('n', '?', 'Enter');
  await settle();
  expect([backend.edits, backend.typed]).toEqual([
    [{ edit: 'note', clause: CLAUSES[0], text: 'hm?' }],
    {},
  ]);
});

test('an answer in the Inbox is kept until it is sent', async () => {
  const backend = new FakeBackend();
  const flag = { review: 'r1', id: 'r1', annotator: 'Ben', clause: 0, text: 'Fine.', note: '' };
  let answer: string | null = null;
  backend.replies.inbox = () => [{ ...flag, answer }];
  backend.replies.answer = ({ text }) => ((answer = text), null);
  const field = '[aria-label="Your answer"]';
  for (const turn of [1, 2]) {
    const workspace = await restart(backend);
    workspace.run('lead');
    workspace.run('tab:inbox');
    await settle();
    if (turn === 1) await change(field, 'A claim.');
  }
  expect([valueOf(field), textOf('.unsent'), answer]).toEqual(['A claim.', 'Not sent', null]);
  await click('li form button');
  expect([answer, textOf('.answered'), backend.typed]).toEqual(['A claim.', '✓ Answered', {}]);
});

test('unsaved guidelines and scheme come back, until they are discarded', async () => {
  const backend = new FakeBackend();
  const { lead } = await openWindow(backend);
  Object.assign(lead?.guidelines.value ?? {}, { text: 'A premise can be checked.' });
  Object.assign(lead?.scheme.value.labels[0] ?? {}, { definition: 'The verdict.' });
  await settle();
  const { guidelines, scheme } = (await restart(backend)).lead ?? {};
  expect([guidelines?.value.text, scheme?.value.labels[0]?.definition]).toEqual([
    'A premise can be checked.',
    'The verdict.',
  ]);
  guidelines?.reset();
  scheme?.reset();
  await settle();
  expect(backend.typed).toEqual({});
});

test('an explanation, and the reason for a ruling yet to be made, come back in their places', async () => {
  const backend = new FakeBackend();
  async function openAt(review: string) {
    const { lead } = await restart(backend);
    if (!lead) throw new Error('there is no lead');
    const adjudication = (lead.gold.opened = lead.gold.disputes);
    const decision = (adjudication.decision = { review, clause: 1 } as PendingDecision);
    lead.inspection = { review } as Inspection;
    await settle();
    return {
      lead,
      adjudication,
      decision,
      texts: [lead.explanation.value, adjudication.reason.text],
    };
  }
  const first = await openAt('r1');
  [first.lead.explanation.value, first.adjudication.reason.text] = ['It sums up.', 'A fact.'];
  await settle();
  expect((await openAt('r2')).texts).toEqual(['', '']);
  const { lead, adjudication, decision, texts } = await openAt('r1');
  expect(texts).toEqual(['It sums up.', 'A fact.']);
  lead.explanation.reset('It sums up.');
  adjudication.history = [{ decision, ruled: true, reason: 'A fact.' }];
  await settle();
  expect(backend.typed).toEqual({});
});
