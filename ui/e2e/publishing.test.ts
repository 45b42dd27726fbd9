// A lead samples a pool, labels it, and releases it twice. Each step goes on from the one before.

import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { writeInventedCsv } from './corpus';
import { clausa, withoutEncoder } from './programs';
import { ClausaWindow } from './window';

const home = mkdtempSync(join(tmpdir(), 'clausa-publishing-'));
const project = join(home, 'Hotels.clausa');
let window: ClausaWindow;

const shows = (selector: string) => expect.poll(() => window.text(selector));

beforeAll(async () => {
  await clausa(home, 'init', project);
  // Your own reviews need a column called `hotel`.
  const pool = process.env.CLAUSA_JOURNEY_CSV ?? writeInventedCsv(join(home, 'pool.csv'));
  await clausa(home, 'import', project, pool);
  window = await ClausaWindow.launch(home, withoutEncoder(home), [project]);
  await window.type('Lena');
  await window.press('Enter', 'h');
});
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await window.shoot('failure');
});
afterAll(() => window.quit().finally(() => rmSync(home, { recursive: true })));

/** Labels the next reviews of Lena's share with no suggestions, and settles gold. */
async function label(reviews: number) {
  let sight = await window.press('Control+l', 'Space');
  for (let done = 0; done < reviews; done++) {
    await window.burst(...sight.clauses.map((_, clause) => (clause === 0 ? '1' : '4')));
    sight = await window.press('f');
    expect(sight.failure).toBeNull();
  }
  await window.press('Control+l', 'Control+9');
  await window.click('[data-command=settle]');
  await shows('[data-settled]').toContain(`in ${reviews} reviews`);
}

async function release(name: string) {
  await window.fill('[name=version]', name);
  await window.click('#release');
  await shows(`[data-release="${name}"]`).toContain(name);
}

/** Exports a release, and gives each file's contents by its name. */
async function exported(name: string, folder: string) {
  const path = join(home, folder);
  await window.press('Control+p');
  await window.click(`[data-release="${name}"] [data-export]`);
  await shows('[aria-label="Before writing"] h2').toContain('annotations');
  await window.shoot('publish-export');
  await window.choose('#export', 'Export', path);
  await shows('main h2').toMatch(/^Exported/);
  await window.press('Escape');
  const files = readdirSync(path, { recursive: true, withFileTypes: true }).filter((file) =>
    file.isFile(),
  );
  const paths = files.map((file) => join(file.parentPath, file.name));
  return Object.fromEntries(paths.map((own) => [relative(path, own), readFileSync(own, 'utf8')]));
}

let first: Record<string, string>;

test('the lead shares out a stratified sample of the shorter reviews, and labels it', async () => {
  await window.press('Control+3');
  await window.fill('#new-annotators', 'Lena');
  await window.press('Enter');
  await window.fill('[name=per-review]', '1');
  await window.fill('[name=limit]', '7');
  await window.click('[data-choice] summary');
  await window.fill('[name=max-words]', '90');
  await window.click('[aria-label="Stratify by"] [value=hotel]');
  await window.shoot('publish-choice');
  await window.click('#assign');
  await shows('[data-draws]').toMatch(/sample of 7 from .* at most 90 words, .* by hotel/);
  const groups = await window.browser.$$('[aria-label=Groups] b').map((count) => count.getText());
  expect(groups.reduce((sum, count) => sum + Number(count), 0)).toBe(7);
  await window.shoot('publish-sample');
  await label(7);
});

test('the lead writes the card, and makes the first release', async () => {
  await window.click('[aria-label^="4."] [data-command="tab:publish"]');
  await shows('[data-next-release]').toMatch(/^7 reviews.* 7 with gold/);
  await shows('[data-obstacle]').toBe('The card needs a title, an author and a licence.');
  await window.shoot('publish-empty');
  await window.fill('[name=title]', 'Hotel arguments');
  await window.fill('[name=authors]', 'Lena Meyer');
  await window.fill('[name=licence]', 'CC-BY-4.0');
  await window.fill('[name=description]', 'Why guests liked their stays.');
  await window.click('[data-settings] summary');
  await window.fill('[name=test]', '80');
  await shows('[data-settings] summary').toContain('split 80:10:80');
  // The preview is dimmed while it is counted again.
  await window.browser.$('[data-next-release][aria-busy=false]').waitForExist({ timeout: 60_000 });
  expect(await window.audit()).toEqual([]);
  await window.shoot('publish-settings');
  await release('1.0');
  first = await exported('1.0', 'first');
  expect(first['README.md']).toMatch(/Why guests liked.*A random sample of 7/s);
  expect(first['CITATION.cff']).toContain('version: "1.0"');
  expect(first['reviews/train.jsonl']).toContain('"annotator":"annotator-');
});

test('the corpus grows, and a review with a phone number stays out', async () => {
  const texts = ['A calm inn. We came in May.', 'Bad beds. We left.', 'Fine. Ring 020 7946 0958.'];
  const more = join(home, 'more.csv');
  writeFileSync(more, ['hotel,text', ...texts.map((text) => `Quay,${text}`)].join('\n'));
  await clausa(home, 'import', project, more);
  await window.press('Control+3');
  await window.fill('[name=per-review]', '1');
  await window.click('[data-choice] summary');
  await window.click('#add-condition');
  await window.browser.$('[aria-label=Field]').selectByAttribute('value', 'hotel');
  await window.fill('[aria-label=Value]', 'quay');
  expect(await window.audit()).toEqual([]);
  await window.click('#assign');
  await shows('[data-allotment]').toContain('All of the 3 unassigned reviews with hotel = “quay”');
  await window.shoot('publish-filter');
  await label(3);

  await window.press('Control+p');
  await shows('[data-next-release]').toMatch(/^9 reviews.*2 reviews added.*020 7946 0958/);
  await window.shoot('publish-contacts');
  await release('2.0');
  const second = await exported('2.0', 'second');
  expect(second['CHANGES.md']?.match(/added/g)).toHaveLength(2);
  expect(Object.values(second).join()).not.toContain('7946');
  expect(await exported('1.0', 'again')).toEqual(first);
});

test('one button writes the paper’s tables', async () => {
  await window.press('Control+p');
  await window.choose('[data-release="2.0"] [data-tables]', 'Export', join(home, 'tables'));
  await shows('[data-outcome]').toContain('Wrote');
  await window.shoot('publish-releases');
  const read = (name: string) => readFileSync(join(home, 'tables', name), 'utf8');
  expect(read('splits.csv')).toContain('"All",9,9,');
  expect(read('baselines.tex')).toContain('Commonest label & 0.');
});
