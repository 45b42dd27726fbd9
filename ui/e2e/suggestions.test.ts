// Working with the models, in the real window. Each step goes on from the one before.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { finishedBy, readCorpus, writeCorpus } from './corpus';
import { clausa, ROOT } from './programs';
import { ClausaWindow, until } from './window';

const home = mkdtempSync(join(tmpdir(), 'clausa-suggestions-'));
const project = join(home, 'Hotels.clausa');
const DONE = 24;
const done = finishedBy('Ada', DONE);

// A slip for the second look to find: Ada calls a recommendation background.
const slipped = done.findIndex(({ annotations }) =>
  annotations[0]?.labels.includes('recommendation'),
);
const truth = [...(done[slipped]?.annotations[0]?.labels ?? [])];
const slip = truth.indexOf('recommendation');
done[slipped]?.annotations[0]?.labels.splice(slip, 1, 'background');

let window: ClausaWindow;

async function exported() {
  const path = join(mkdtempSync(join(home, 'export-')), 'corpus.jsonl');
  await clausa(home, 'export', project, path);
  return readCorpus(path);
}

async function check(name: string) {
  await window.shoot(name);
  expect(await window.audit()).toEqual([]);
}

beforeAll(async () => {
  await clausa(home, 'init', project);
  await clausa(home, 'import', project, writeCorpus(join(home, 'done.jsonl'), done));
  await clausa(home, 'import', project, join(ROOT, 'assets/sample/reviews.jsonl'));
  window = await ClausaWindow.launch(home, {}, [project]);
  await window.type('Ada');
  await window.press('Enter');
});
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await window.shoot('failure');
});
afterAll(() => window.quit().finally(() => rmSync(home, { recursive: true })));

test('explains a suggestion, and follows the focus', async () => {
  await until(async () => (await window.settled()).learned > 0);
  expect(await window.press('Space')).toMatchObject({ review: DONE + 1 });
  await until(async () => (await window.settled()).current?.suggestion);
  await check('suggestions');
  await window.press('=', 'ArrowDown', 'ArrowDown', 'ArrowDown');
  await expect.poll(() => window.text('[data-why="3"] h3')).toMatch(/^Clause 4: .+ rather than/);
  expect(await window.text('[data-reason]')).toMatch(/^Its words \d+% for/);
  expect(await window.text('[data-similar]')).toMatch(/Review \d+ · \d+% alike$/);
  await window.browser.$('[data-alignment]').waitForExist();
  await check('why');
  await window.press('=');
});

test('Enter goes from doubt to doubt as marked, and a link is named by number', async () => {
  let sight = await window.press('Home');
  const doubts = sight.clauses.map(({ inDoubt }) => inDoubt);
  while (sight.labels.includes(null)) {
    const next = sight.clauses.findIndex(({ place }) => place === 'next');
    sight = await window.press('Enter');
    if (next >= 0) expect(sight.focus).toBe(next);
  }
  await check('taken');
  const source = sight.labels.indexOf('premise');
  const target = sight.labels.indexOf('major_claim') + 1;
  const linked = await window.burst(`ctrl+${source + 1}`, `alt+${target}`, 'a');
  expect(linked.clauses[source]?.link).toBe(`Attack ${target}`);

  expect(await window.press('f')).toMatchObject({ review: DONE + 2, failure: null });
  const provenance = (await exported())[DONE]?.annotations[0]?.provenance;
  // The first and last clauses are stops too.
  expect(provenance?.map((entry) => entry?.bulk !== true).slice(1, -1)).toEqual(
    doubts.slice(1, -1),
  );
});

test('a second look finds a slip, and two keys mend it in a new round', async () => {
  const { text, clauses } = done[slipped] ?? { text: '', clauses: [] };
  const words = Array.from(text).slice(clauses[slip]?.start, clauses[slip]?.end).join('');
  await window.press('Shift+r');
  await expect.poll(() => window.text('.listing')).toContain(words);
  await check('second-looks');
  while (!(await window.text('[aria-selected=true]')).includes(words))
    await window.press('ArrowDown');

  expect(await window.press('Enter')).toMatchObject({ review: slipped + 1, round: 2, focus: slip });
  await until(async () => (await window.settled()).current?.suggestion);
  await check('second-look');
  await window.press('5', 'f', 'Escape');
  const reviews = await exported();
  const [first, second] = reviews[slipped]?.annotations ?? [];
  expect(first?.labels[slip]).toBe('background');
  expect(second).toMatchObject({
    round: 2,
    status: 'finished',
    labels: truth,
    links: first?.links,
  });
  // The entry that F opened was left at once, and so has no new round.
  expect(reviews.filter(({ annotations }) => annotations.length > 1)).toHaveLength(1);
});

test('the model’s page scores it, sets its windows and exports it', async () => {
  expect(await window.press('Shift+h')).toMatchObject({ screen: 'models' });
  await expect.poll(() => window.text('[data-figure=Macro-F1] b')).toMatch(/^[01]\.\d\d$/);
  const rounds = (await exported()).flatMap(({ annotations }) => annotations);
  const accepted = rounds.flatMap(({ labels, provenance }) =>
    (provenance ?? []).flatMap((entry, at) =>
      entry?.shown ? [entry.shown.value === labels[at]] : [],
    ),
  );
  const share = Math.round((100 * accepted.filter(Boolean).length) / accepted.length);
  expect(await window.text('[data-figure="Suggestions accepted"] b')).toBe(`${share}%`);
  expect(await window.text('[data-encoder-state]')).toMatch(/MiniLM.* is running on cpu/i);
  await check('model');

  const model = join(home, 'Model.clausa');
  await window.choose('[data-command=export-model]', 'Export', model);
  const plain = writeCorpus(join(home, 'plain.jsonl'), [{ text: 'The bed was soft.' }]);
  expect(JSON.parse(await clausa(home, 'predict', plain, '--project', model))).toMatchObject({
    annotations: [{ kind: 'prediction' }],
  });

  await window.fill('[name=type_c]', '2');
  expect(await window.press('Enter')).toMatchObject({ saving: 'saved', failure: null });
  await window.click('[value=informative]');
  expect(await window.browser.$('[value=informative]').isSelected()).toBe(true);
  await window.press('Escape', 'Shift+h');
  expect(await window.browser.$('[name=type_c]').getValue()).toBe('2');
  const next = await window.press('Escape', 'Space');
  expect([next.status, next.review > DONE + 1]).toEqual([null, true]);
});
