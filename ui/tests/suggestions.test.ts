import { expect, test } from 'vitest';
import { CLAUSES, FakeBackend, openWindow, press, settle, shown, textOf } from './fake';

const LABELS = ['major_claim', 'claim', 'premise', 'background'];
const suggestedAt = (clause: number) => textOf(`li:nth-child(${clause + 1}) .suggested .clipped`);

async function announce(backend: FakeBackend, labels: string[], links = {}) {
  backend.suggest(labels, links);
  backend.hear({ notice: 'suggestions', review: 'r1' });
  await settle();
}

test('Enter does nothing until there is a suggestion', async () => {
  const backend = new FakeBackend();
  const workspace = await openWindow(backend);
  press('Enter');
  await settle();
  expect([backend.edits, workspace.desk?.focus]).toEqual([[], 0]);
  await announce(backend, LABELS);
  press('Enter');
  await settle();
  expect(backend.edits).toMatchObject([
    { label: 'major_claim', via: 'accepted', shown: shown('major_claim') },
  ]);
});

test('the focused clause keeps its suggestion while the others follow', async () => {
  const backend = new FakeBackend();
  backend.suggest(LABELS);
  await openWindow(backend);
  await announce(backend, ['other', 'other', 'other', 'other']);
  press('g');
  await settle();
  expect([suggestedAt(0), suggestedAt(1)]).toEqual(['Major claim', 'Other']);
  press('2');
  await settle();
  expect(backend.edits.at(-1)).toMatchObject({
    label: 'claim',
    via: 'chosen',
    shown: shown('major_claim'),
  });
});

test('a queued Enter takes what was on screen when it went down', async () => {
  const backend = new FakeBackend();
  backend.suggest(LABELS);
  await openWindow(backend);
  const commit = backend.hold('edit');
  press('4', 'Enter');
  backend.suggest(['other', 'other', 'other', 'other']);
  commit.release();
  await settle();
  expect(backend.edits[1]).toMatchObject({
    label: 'claim',
    via: 'accepted',
    shown: shown('claim'),
  });
  expect(suggestedAt(2)).toBe('Other');
});

test('keys typed ahead into the next review saw no suggestion there', async () => {
  const backend = new FakeBackend();
  backend.suggest(LABELS);
  backend.suggest(LABELS, {}, 'r2');
  await openWindow(backend);
  press('ArrowRight', 'Enter', '2');
  await settle();
  expect(backend.edits).toMatchObject([{ clause: CLAUSES[0], label: 'claim', shown: null }]);
});

test('suggestions that are older than the desk are ignored', async () => {
  const backend = new FakeBackend();
  await openWindow(backend);
  const late = backend.hold('suggestions');
  await announce(backend, ['other', 'other', 'other', 'other']);
  backend.suggest(LABELS);
  press('1');
  await settle();
  backend.hold('suggestions');
  late.release();
  await settle();
  expect(suggestedAt(2)).toBe('Premise');
});

test('after the labels, Enter goes through the proposed links', async () => {
  const backend = new FakeBackend();
  backend.suggest(LABELS, { 1: [0], 2: [1, 0] });
  const workspace = await openWindow(backend);
  const visited = [];
  for (let key = 0; key < 7; key++) {
    visited.push(workspace.desk?.focus);
    press('Enter');
    await settle();
  }
  expect(visited).toEqual([0, 1, 2, 3, 1, 2, 2]);
  expect(backend.edits.slice(4)).toMatchObject([
    { source: CLAUSES[1], to: { target: CLAUSES[0] }, via: 'accepted', shown: shown('support', 0) },
    { source: CLAUSES[2], to: { target: CLAUSES[1] }, via: 'accepted', shown: shown('support', 1) },
  ]);
});

async function atLinks() {
  const backend = new FakeBackend();
  backend.suggest(LABELS, { 1: [0], 2: [1, 0] });
  await openWindow(backend);
  press('1', '2', '3', '4');
  await settle();
  backend.decisions.length = 0;
  return backend;
}

test('Shift+Enter takes the proposed links as one decision', async () => {
  const backend = await atLinks();
  press({ key: 'Enter', shiftKey: true });
  await settle();
  expect(backend.decisions.map(({ edits }) => edits.length)).toEqual([2]);
});

test('a link that was turned down is recorded, and not proposed again', async () => {
  const backend = await atLinks();
  press('u', { key: 'Enter', shiftKey: true });
  await settle();
  expect(backend.edits).toMatchObject([
    { source: CLAUSES[1], to: null, shown: shown('support', 0) },
    { source: CLAUSES[2], to: { target: CLAUSES[1] } },
  ]);
});

test('a link that was turned down stays so, on coming back to the review', async () => {
  const backend = await atLinks();
  backend.replies.step_review = ({ from }) => (from === 'r1' ? 'r2' : 'r1');
  press('u', 'ArrowRight', 'ArrowLeft');
  await settle();
  press({ key: 'Enter', shiftKey: true });
  await settle();
  expect(backend.desk().rounds[0]?.links).toEqual([{ source: 2, target: 1, type: 'support' }]);
});

test('the focused clause keeps its proposed link', async () => {
  const backend = await atLinks();
  await announce(backend, LABELS, { 1: [3], 2: [0] });
  expect(textOf('[aria-current=true] [data-link]')).toBe('Support 1 70%');
  expect(textOf('li:nth-child(3) [data-link]')).toBe('Support 1 70%');
});

test('another target or type is recorded as chosen, with the proposal that it overrode', async () => {
  const backend = await atLinks();
  press('a', 'l', 'Tab');
  await settle();
  press('Enter');
  await settle();
  expect(backend.edits).toMatchObject([
    { to: { target: CLAUSES[0], type: 'attack' }, via: 'chosen', shown: shown('support', 0) },
    { to: { target: CLAUSES[0], type: 'support' }, via: 'chosen', shown: shown('support', 1) },
  ]);
});
