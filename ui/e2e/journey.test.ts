// One annotator's first day, in the real window. Each step goes on from the one before.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { readCorpus, writeInventedCsv } from './corpus';
import { clausa } from './programs';
import type { Sight } from './sight';
import { ClausaWindow, until } from './window';

const home = mkdtempSync(join(tmpdir(), 'clausa-journey-'));
const project = join(home, 'Hotels.clausa');
const csv = process.env.CLAUSA_JOURNEY_CSV ?? writeInventedCsv(join(home, 'reviews.csv'));

const MARKUP =
  '😀😀 Zanzibarish <img src=x onerror="document.title=1"> <b>stay</b>, and  the 𝒷ed &amp; bath were fine.\n\n' +
  'המלון היה נקי. <script>document.title=1</script>';
const LABELS = ['major_claim', 'claim', 'premise', 'background'];

let window: ClausaWindow;
let imported = 0;
/** What each review was finished with in round 1, by its number. */
const finished = new Map<number, Sight>();

beforeAll(async () => {
  window = await ClausaWindow.launch(home);
});
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await window.shoot('failure');
});
afterAll(async () => {
  await window.quit().finally(() => rmSync(home, { recursive: true }));
});

/** Label keys that obey the rules for any text: a major claim, then claims with two premises each. */
function keysFor({ clauses }: Sight): string[] {
  return clauses.map((_, index) => (index === 0 ? '1' : index % 3 === 1 ? '2' : '3'));
}

function labelsOf(keys: string[]) {
  return keys.map((key) => LABELS[Number(key) - 1]);
}

/** With suggestions off, each of those labels but the first is followed by its link. */
function withLinks(keys: string[]): string[] {
  return keys.flatMap((key) => (key.endsWith('1') ? [key] : [key, 's']));
}

async function finish(): Promise<Sight> {
  const sight = await window.settled();
  finished.set(sight.review, sight);
  const next = await window.press('f');
  expect(next).toMatchObject({ review: sight.review + 1, saving: 'saved', failure: null });
  return next;
}

test('makes a project, and asks for a name', async () => {
  await window.shoot('start');
  expect(await window.chooseFile('New project', project)).toMatchObject({ screen: 'name' });
  await window.type('Ada');
  await window.shoot('name');
  await window.press('Enter');
  await expect.poll(() => window.text('main h2')).toBe('No reviews yet');
  await window.shoot('list-empty');
});

test('imports a CSV file after a preview', async () => {
  await window.press('Control+i');
  await window.shoot('import-empty');
  await window.chooseFile('Import a file', csv);
  await expect.poll(() => window.text('#import:focus')).toBe('Import');
  const firstText = await window.text('[data-preview] li');
  await window.shoot('import-preview');

  await window.press('Enter');
  await expect.poll(() => window.text('main h2')).toMatch(/^Imported [\d,]+ reviews$/);
  imported = Number((await window.text('main h2')).replace(/\D/g, ''));
  await window.shoot('import-summary');
  expect(await window.press('Enter')).toMatchObject({ screen: 'list', total: imported });

  expect(await window.press('End', 'Enter')).toMatchObject({ review: imported });
  const first = await window.press('Escape', 'Home', 'Enter');
  expect(first).toMatchObject({ review: 1, round: 1, focus: 0 });
  expect(first.text.replace(/\s+/g, ' ').trim()).toBe(firstText);
});

test('labels and links a review from the keyboard', async () => {
  const keys = keysFor(await window.press('h'));
  const sight = await window.press(...withLinks(keys));
  expect(sight).toMatchObject({ labels: labelsOf(keys), saving: 'saved' });
  expect(sight.clauses.slice(1, 3).map(({ link }) => link)).toEqual(['Support 1', 'Support 2']);

  expect(await window.press('Home', 'ArrowDown', 'ArrowDown', 'l')).toMatchObject({
    scope: 'link',
  });
  await window.shoot('linking');
  const linked = await window.press('Shift+ArrowUp', 'Escape', 'l', 'Tab', 'Shift+Tab', 'a');
  expect(linked.clauses[2]?.link).toMatch(/^Attack \d+$/);
  expect(await finish()).toMatchObject({ review: 2, focus: 0, status: null });
});

test('undoes and redoes across reviews', async () => {
  await window.press('4');
  expect(await window.press('z')).toMatchObject({ review: 2, current: { label: null } });
  expect(await window.press('Control+z')).toMatchObject({ review: 1, status: 'draft' });
  expect(await window.press('Shift+z')).toMatchObject({ review: 1, status: 'finished' });
  expect(await window.press('Shift+z')).toMatchObject({
    review: 2,
    current: { label: 'background' },
  });
  await window.press('Backspace');
});

test('applies a burst of keys in order, into a note too', async () => {
  const keys = keysFor(await window.settled());
  const note = ['n', 'f', 'i', 'n', 'e', 'space', '2', 'Return', 'g'];
  const sight = await window.burst(
    ...withLinks(keys.slice(0, 2)),
    ...note,
    ...withLinks(keys.slice(2)),
  );
  expect(sight.labels).toEqual(labelsOf(keys));
  expect(sight.clauses[2]?.note).toBe('⚑ Flagged fine 2');
  await finish();
});

test('splits and merges clauses, and takes digits from the keypad', async () => {
  const before = await window.settled();
  await window.press('x', 'ArrowLeft');
  await window.shoot('splitting');
  const split = await window.press('Enter');
  expect(split.clauses).toHaveLength(before.clauses.length + 1);
  expect(split.text).toBe(before.text);
  const merged = await window.press('m');
  expect(merged.clauses.map(({ text }) => text)).toEqual(before.clauses.map(({ text }) => text));

  const keys = keysFor(merged);
  expect((await window.burst(...withLinks(keys.map((key) => `KP_${key}`)))).labels).toEqual(
    labelsOf(keys),
  );
  await finish();
});

test('jumps to each breach, and finishes with a reason', async () => {
  const { clauses } = await window.settled();
  await window.burst(...clauses.map((_, index) => (index === 1 || index === 2 ? '1' : '4')));
  expect(await window.press('f')).toMatchObject({ review: 4, status: 'draft', focus: 1 });
  const second = await window.press('Control+Enter');
  expect(second.focus).toBe(2);
  expect(second.current?.problem).toContain('the limit is 1');
  await window.shoot('breach');
  await window.press('Shift+f');
  await window.type('two stays');
  await window.shoot('reason');
  expect(await window.press('Enter')).toMatchObject({ review: 5 });
});

test('suggests from what it has learned', async () => {
  // The review in hand keeps the model that it has, so wait on another.
  await window.press('ArrowLeft');
  await until(async () => (await window.settled()).learned >= 4);
  await window.press('ArrowRight', 'h');
  const { clauses } = await until(async () => {
    const sight = await window.settled();
    return sight.clauses.every(({ suggestion }) => suggestion) && sight;
  });
  await window.press('d');
  await window.shoot('definitions');
  await window.press('?');
  await window.shoot('keys');
  await window.press('Escape', 'Enter');
  expect(await window.text('.sheet li .label')).toBe(clauses[0]?.suggestion);

  const off = await window.press('h');
  expect(off.clauses.filter(({ suggestion }) => suggestion)).toEqual([]);
  expect(await window.press('Control+2', 'Enter')).toMatchObject({
    focus: 1,
    current: { label: null },
  });
  await window.press('Control+k');
  await window.type('turn');
  await window.shoot('palette');
  await window.press('Enter');
  await until(async () => (await window.settled()).current?.suggestion);
});

test('labels, links, retypes and unlinks by mouse', async () => {
  const line = (number: number) => `.sheet li:nth-child(${number})`;
  await window.click('[data-command="label:claim"]');
  await window.click(`${line(3)} [data-text]`);
  await window.click('[data-command="label:premise"]');
  await window.click(`${line(3)} [data-text]`);
  await window.click('[data-command=link]');
  const linked = await window.click(`${line(2)} [data-text]`);
  expect(linked.clauses[2]).toMatchObject({
    label: 'premise',
    link: expect.stringMatching(/ 2$/) as string,
  });
  await window.click(`${line(3)} [data-link]`);
  expect((await window.click('[data-command="commit-as:attack"]')).clauses[2]?.link).toBe(
    'Attack 2',
  );
  await window.click(`${line(3)} [data-link]`);
  expect((await window.click('[data-command=unlink]')).clauses[2]?.link).toBeNull();
});

test('goes on while the command line imports, and shows markup as text', async () => {
  const extra = join(home, 'extra.jsonl');
  writeFileSync(extra, JSON.stringify({ id: 'markup', text: MARKUP }));
  const [, sight] = await Promise.all([
    clausa(home, 'import', project, extra),
    window.press('ArrowDown', '4', '4'),
  ]);
  expect(sight).toMatchObject({ saving: 'saved', failure: null });
  expect(await window.press('Escape')).toMatchObject({ screen: 'list', total: imported + 1 });
  await window.shoot('list');

  await window.burst('slash', ...Array.from('zanzibari'));
  await expect.poll(() => window.text('#review-0 mark')).toMatch(/^Zanzibari/);
  await window.shoot('search');
  expect((await window.press('Enter', 'Enter')).text).toBe(MARKUP);
  await window.click('[data-command=split]');
  const split = await window.click('[aria-current=true] .word:nth-child(2)');
  expect([split.text, split.clauses[0]?.text]).toEqual([MARKUP, '😀😀']);
  expect(await window.browser.$('main img, main script, [data-text] b').isExisting()).toBe(false);
  expect(await window.browser.getTitle()).toBe('Clausa');
  await window.shoot('markup');
  await window.press('Escape', 'Escape');
});

test('goes over the finished reviews in a second round', async () => {
  expect(await window.press('5')).toMatchObject({ total: 4 });
  expect(await window.press('Enter')).toMatchObject({ review: 1, status: 'finished' });
  await window.shoot('finished');
  const { clauses } = await window.press('h', 'r');
  const kept = await window.burst(...clauses.map(() => 'k'));
  expect(kept).toMatchObject({ round: 2, labels: finished.get(1)?.labels });
  expect(kept.clauses.map(({ link }) => link)).toEqual(
    finished.get(1)?.clauses.map(({ link }) => link),
  );
  expect(kept.clauses.filter(({ changed }) => changed)).toEqual([]);

  const changed = await window.press('Home', 'ArrowDown', 'ArrowDown', 'u', '4');
  expect(changed.clauses.flatMap(({ changed }, index) => (changed ? [index] : []))).toEqual([2]);
  await window.shoot('second-round');
  expect(await window.press('c', 'Space')).toMatchObject({ scope: 'compare', focus: 2 });
  await window.shoot('compare');
  const swapped = await window.press('Shift+ArrowLeft', 'ArrowRight');
  expect(swapped).toMatchObject({ round: 1, current: { label: 'premise', changed: true } });

  expect(await window.press('Escape', 'f')).toMatchObject({ review: 2, round: 2, focus: 0 });
  expect(await window.press('k', 'k', 'ArrowDown', 'ArrowDown')).toMatchObject({ focus: 4 });
});

test('comes back to the same clause, and can still undo', async () => {
  const { labels } = await window.settled();
  await window.quit();
  window = await ClausaWindow.launch(home);
  expect(await window.settled()).toMatchObject({ review: 2, round: 2, focus: 4, labels });
  expect(await window.press('z')).toMatchObject({ focus: 1, current: { label: null } });
});

test('exports every round', async () => {
  const out = join(home, 'corpus.jsonl');
  await window.press('Control+e');
  await window.shoot('export');
  await window.chooseFile('Export', out);
  await expect.poll(() => window.text('main h2')).toMatch(/^Exported/);
  await window.shoot('export-summary');

  const reviews = readCorpus(out);
  expect(reviews).toHaveLength(imported + 1);
  expect(reviews.at(-1)?.text).toBe(MARKUP);
  for (const [number, { text, labels, clauses }] of finished) {
    const review = reviews[number - 1];
    const [round] = review?.annotations ?? [];
    expect(review?.text).toBe(text);
    expect(round).toMatchObject({ annotator: 'Ada', round: 1, status: 'finished', labels });
    expect(
      round?.links.map(({ source, type, target }) => `${source} ${type} ${target + 1}`),
    ).toEqual(
      clauses.flatMap(({ link }, source) => (link ? [`${source} ${link.toLowerCase()}`] : [])),
    );
  }

  const [first, second, , overridden, suggested] = reviews.map(({ annotations }) => annotations);
  expect(first?.[1]).toMatchObject({ round: 2, status: 'finished' });
  expect(first?.[1]?.provenance.slice(1, 3)).toMatchObject([{ via: 'kept' }, { via: 'chosen' }]);
  expect(second?.[0]?.notes).toEqual([{ clause: 2, flagged: true, text: 'fine 2' }]);
  expect(second?.[1]).toMatchObject({ round: 2, status: 'draft' });
  expect(overridden?.[0]?.override_reason).toBe('two stays');
  const taken = suggested?.[0]?.provenance[0];
  expect(taken).toMatchObject({ via: 'accepted', shown: { value: suggested?.[0]?.labels[0] } });
  expect(taken?.active_ms).toBeGreaterThan(0);
  expect(taken?.shown?.model).not.toMatch(/starter/);
  await clausa(home, 'doctor', project);
});
