// A lead and three annotators, from the pilot to gold. Each has a computer of their own, files go
// between them as copies, and each step goes on from the one before.

import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { readCorpus } from './corpus';
import { EXPLANATION, keysOf, LABELS, REVIEWS, writePilot } from './pilot';
import { clausa } from './programs';
import { ClausaWindow } from './window';

const TEAM = ['Ada', 'Ben', 'Cleo'];
const TRUTH = ['major_claim', 'claim', 'premise', 'background', 'other'];
const root = mkdtempSync(join(tmpdir(), 'clausa-team-'));
const project = join(root, 'Lena', 'Hotels.clausa');
const outbox = join(root, 'outbox');
const sent = (name: string) => join(outbox, `Hotels-${name}.clausa`);
const own = (name: string) => join(root, name, `Hotels-${name}.clausa`);
for (const folder of ['Lena', 'outbox', ...TEAM]) mkdirSync(join(root, folder));

let window: ClausaWindow;
let isOpen = false;

async function open(name: string, file: string) {
  await quit();
  window = await ClausaWindow.launch(join(root, name), {}, [file]);
  isOpen = true;
}

async function quit() {
  if (isOpen) await window.quit();
  isOpen = false;
}

afterEach(async ({ task }) => {
  if (task.result?.state === 'fail' && isOpen) await window.shoot('failure');
});
afterAll(() => quit().finally(() => rmSync(root, { recursive: true })));

const shows = (selector: string) => expect.poll(() => window.text(selector));

const merge = (path: string) =>
  window.choose('[data-command=merge-packets]', 'Merge packets', path);
const writeAll = () =>
  window.choose('[data-command=write-packets]', 'Choose a folder for the packets', outbox);

/** Whatever is suggested, each claim supports the major claim, and each premise the first claim. */
async function annotate(name: string) {
  const keys = keysOf((await window.settled()).text, name);
  for (const [clause, key] of keys.entries()) await window.burst(`ctrl+${clause + 1}`, key);
  for (const [clause, key] of keys.entries()) await link(clause + 1, key);
}

/** Clauses count from 1 here, as in the window. */
async function link(clause: number, labelKey: string) {
  const target = { 2: 1, 3: 2 }[labelKey];
  if (target) await window.press(`Control+${clause}`, `Alt+${target}`, 's');
}

test('the lead changes the scheme, and writes guidelines', async () => {
  await clausa(root, 'init', project);
  await clausa(root, 'import', project, writePilot(join(root, 'pilot.jsonl')));
  await open('Lena', project);
  await window.type('Lena');
  await window.press('Enter');
  expect(await window.press('Control+d')).toMatchObject({ screen: 'lead' });
  await shows('[data-advice] li').toContain('write the first guidelines');
  await window.shoot('lead-overview-empty');

  await window.click('[data-advice] button');
  await window.click('[data-entry=background]');
  await window.fill('#entry-name', 'Context');
  await window.click('[data-entry=recommendation]');
  await window.click('#retire');
  await window.click('[data-entry=premise]');
  await window.shoot('lead-scheme');
  // What is not saved outlives a change of tab.
  await window.press('Control+1', 'Control+2');
  expect(await window.click('#save')).toMatchObject({ saving: 'saved', failure: null });

  await window.click('[data-part=guidelines]');
  await window.fill('#guidelines', 'A premise could be checked. A claim is an opinion.');
  await window.click('#add-example');
  await window.fill('[aria-label=Clause]', 'Never again.');
  await window.fill('[aria-label=Why]', 'It judges the whole stay.');
  await window.click('#save');
  await shows('details').toContain('It judges the whole stay.');
  await window.shoot('lead-guidelines');
});

test('the lead shares out a pilot, locks its cuts, and writes the packets', async () => {
  await window.press('Control+3');
  await window.fill('#new-annotators', TEAM.join(', '));
  await window.press('Enter');
  await window.fill('[name=practice]', '1');
  await window.fill('[name=blind]', '25');
  await window.click('#assign');
  await shows('[data-allotment]').toContain('Shared out 4 reviews, 1 blind Ada +5');
  await shows('[data-member=Cleo]').toContain('0 of 5');
  await window.shoot('lead-sharing');

  await window.press('Control+2');
  await window.click('[data-part=stages]');
  expect(await window.click('main input[type=checkbox]')).toMatchObject({ failure: null });
  await window.shoot('lead-stages');

  await window.press('Control+4');
  await writeAll();
  expect(readdirSync(outbox).sort()).toEqual(TEAM.map((name) => `Hotels-${name}.clausa`));
  for (const name of TEAM) copyFileSync(sent(name), own(name));
});

test.for(TEAM)('%s opens a packet, practises, and labels by keys', async (name) => {
  await open(name, own(name));
  expect(await window.press('Control+d')).toMatchObject({ screen: 'list', total: 1 });
  await shows('[data-packet]').toContain(`This is ${name}’s packet.`);
  await window.shoot('packet-list');

  // The practice review is the last in the file, and comes first.
  expect(await window.press('Enter')).toMatchObject({ review: 5 });
  expect(await window.press('x')).toMatchObject({ scope: 'label' });
  await shows('.remark').toContain('locked the cuts');
  expect(await window.text('[data-command="label:background"]')).toBe('4 Context');
  expect(await window.text('[data-command="label:recommendation"]')).toBe('');
  await annotate(name);
  await window.press('d');
  await shows('[data-guidelines]').toContain('A premise could be checked.');
  await window.shoot('packet-practice');
  expect(await window.press('d', 'f')).toMatchObject({ review: 5, scope: 'answer' });
  await shows('[data-practice] header').toContain(`${name === 'Ada' ? 5 : 4} of 5 labels`);
  await shows('[data-practice] header').toContain(EXPLANATION);
  await window.shoot('packet-answer');
  await window.press('Enter');

  let blind = 0;
  for (const review of [1, 2, 3, 4]) {
    expect(await window.settled()).toMatchObject({ review, failure: null });
    if (await window.text('[data-blind]')) blind++;
    await annotate(name);
    if (name === 'Ben' && review === 1) {
      await window.press('Home', 'ArrowDown', 'ArrowDown', 'g', 'n');
      await window.type('Opinion or fact');
      await window.press('Enter');
    }
    await window.press('f');
  }
  expect(blind).toBe(1);
  await shows('[data-packet]').toContain('All done.');
});

test('an annotator sees what is recorded', async () => {
  expect(await window.click('[data-command=record]')).toMatchObject({ screen: 'record' });
  await shows('[aria-label="Your figures"]').toMatch(/\d/);
  await window.shoot('packet-record');
});

test('the lead merges the packets, and is told why a file is refused', async () => {
  await open('Lena', project);
  await window.press('Control+4');
  for (const name of TEAM) {
    await merge(own(name));
    await shows('[data-arrivals] li').toMatch(new RegExp(`${name}'s packet: .*5 rounds finished`));
  }
  await merge(own('Ada'));
  await shows('[data-arrivals] li').toContain('nothing new');
  writeFileSync(join(root, 'letter.clausa'), 'Dear Lena');
  await merge(join(root, 'letter.clausa'));
  await shows('[data-arrivals] li').toContain('Refused letter.clausa');
  await window.shoot('lead-packets');

  await window.press('Control+1');
  await shows('[data-people]').toMatch(/Ada 5 of 5.*Ben 5 of 5.*Cleo 5 of 5/);
  await window.shoot('lead-overview');
});

test('the lead reads the agreement, and follows a confusion to its review', async () => {
  await window.press('Control+5');
  // 17 of the 20 clauses are unanimous and 3 are split: (0.9 - 740/3600) / (1 - 740/3600).
  await shows('[data-figure="Fleiss’ kappa"] b').toBe('0.87');
  await window.click('[title^="Claim against Premise"] button');
  const cell = '[aria-label="The cell’s clauses"]';
  await shows(cell).toMatch(/2 clauses.*We never heard the road.*They bake the bread/);
  await window.shoot('lead-agreement');

  expect(await window.click(`${cell} li button`)).toMatchObject({ scope: 'inspect' });
  await shows('[data-inspection] [aria-current=true]').toMatch(/road.*Premise.*Claim.*Opinion or/);
  await window.shoot('lead-inspection');
  // Escape closes the review, and not also the cell beneath it.
  expect(await window.press('Escape')).toMatchObject({ scope: 'lead' });
  await shows(cell).toContain('2 clauses');
});

test('the lead adjudicates with a key a dispute, writes the report, and exports gold', async () => {
  await window.press('Control+9');
  await window.click('[data-command=settle]');
  await shows('[data-settled]').toContain('4 reviews');
  await window.click('[data-command=adjudicate]');
  await shows('.adjudication footer b').toMatch(/disputes left/);
  await window.shoot('lead-adjudication');
  const ruled = [];
  for (let place; (place = await window.text('[aria-label=Answers] header'));) {
    const [clause = 0, review = 0] = place.match(/\d+/g)?.map(Number) ?? [];
    const options = await window.browser
      .$$('[data-option]')
      .map((o) => o.getAttribute('data-option'));
    const option = options.indexOf(TRUTH[clause - 1] ?? '');
    expect(option).not.toBe(-1);
    await window.press(String(option + 1));
    ruled.push(`${review}.${clause}`);
    expect(new Set(ruled).size).toBe(ruled.length);
  }
  // There the lead overrules the majority.
  expect(ruled).toContain('1.3');
  await window.press('Escape');
  await shows('[data-figure=Disputes] b').toBe('0');
  await window.shoot('lead-gold');

  await window.choose('#write-report', 'Export', join(root, 'report'));
  await shows('[data-report]').toContain('Wrote');
  expect(readFileSync(join(root, 'report.html'), 'utf8')).toMatch(/^<!doctype html>.*0\.87/is);

  const path = join(root, 'gold.jsonl');
  await window.click('[data-command=export-gold]');
  await window.choose('#export', 'Export', path);
  await shows('main h2').toBe('Exported 5 reviews');
  const gold = readCorpus(path).map(({ annotations }) => annotations);
  expect(gold).toMatchObject(REVIEWS.map(() => [{ kind: 'gold', labels: TRUTH }]));
  expect(gold[0]?.[0]?.links.map(({ source }) => source)).toEqual([1, 2]);
});

test('an explanation of gold is saved on leaving the review', async () => {
  await window.press('Control+d', 'Control+7');
  await shows('#summary-0').toContain('Gold');
  await window.press('Enter');
  await window.fill('#explanation', 'What they heard is an event.');
  await window.shoot('lead-inspection-gold');
  await window.press('Escape', 'Enter');
  expect(await window.browser.$('#explanation').getValue()).toBe('What they heard is an event.');
});

test('the lead corrects gold where nobody disagreed, and takes that back', async () => {
  const gold = '[data-inspection] tbody tr:nth-child(4) td';
  for (const [keys, label] of [
    [['o', '6', 'Enter', 'z'], 'Context'],
    [['o', '6', 'Enter'], 'Other'],
  ] as const) {
    // The button shows only under the pointer or with the focus.
    await window.browser.execute(() =>
      document.querySelector<HTMLElement>('[data-correct="3"]')?.focus(),
    );
    expect(await window.press('Enter')).toMatchObject({ scope: 'rule' });
    await window.shoot('lead-correction');
    expect(await window.press(...keys, 'Escape')).toMatchObject({
      scope: 'inspect',
      failure: null,
    });
    await shows(gold).toContain(label);
  }
});

test('the lead answers a flag, returns the worst review, and excludes another', async () => {
  await window.press('Control+8');
  await shows('[data-answered=false]').toContain('Opinion or fact');
  await window.fill('[aria-label="Your answer"]', 'A fact');
  await window.shoot('lead-inbox');
  await window.press('Enter');
  await shows('main h2').toBe('Every flag is answered');

  await window.press('Control+7');
  await shows('#summary-0').toContain(REVIEWS[0]?.clauses[0]);
  await window.press('Space');
  await window.shoot('lead-reviews');
  await window.click('#return');
  await window.fill('[name=comment]', 'Ask whether it could be checked.');
  await window.shoot('lead-return');
  await window.press('Enter');
  await shows('.remark').toContain('Asked for 3 new rounds');

  await window.click('button=Select none');
  await window.click('#summary-3 .tick');
  await window.click('#exclude');
  await shows('#summary-3').toContain('Excluded');
  await window.click('#restore');
  await shows('[role=listbox]').not.toContain('Excluded');
  await window.press('Control+4');
  await writeAll();
});

test('an annotator takes a newer packet, and does the returned review', async () => {
  await open('Ben', own('Ben'));
  await window.press('Control+l');
  await window.choose('[data-command=update-packet]', 'Merge packets', sent('Ben'));
  await shows('[data-filter=returned]').toBe('Returned 1');
  await window.shoot('packet-updated');
  expect(await window.press('Space')).toMatchObject({ review: 1, round: 2, status: null });
  await shows('[data-brief]').toBe('Returned for round 2. Ask whether it could be checked.');
  await shows('[data-answer]').toMatch(/Opinion or fact.*A fact/);
  await window.press('Control+3', '3');
  await link(3, '3');
  await window.shoot('packet-returned');
  await window.press('Shift+k');
  expect(await window.press('f')).toMatchObject({ screen: 'list', failure: null });

  await quit();
  await clausa(root, 'merge', project, own('Ben'));
  await clausa(root, 'export', project, join(root, 'all.jsonl'));
  const rounds = readCorpus(join(root, 'all.jsonl'))[0]?.annotations ?? [];
  const bens = rounds.filter(({ annotator }) => annotator === 'Ben');
  expect(bens.map(({ round, status, labels }) => [round, status, labels[2]])).toEqual([
    [1, 'finished', LABELS['2']],
    [2, 'finished', LABELS['3']],
  ]);
});

test('independent agreement still leads, with the later figure beside it', async () => {
  await open('Lena', project);
  await window.press('Control+5');
  await shows('[data-figure="Fleiss’ kappa"] b').toBe('0.87');
  // Ben changed sides on a clause that is still split, which moves kappa only in its third place.
  await shows('[data-figure="After later rounds"] b').toBe('0.87');
  await shows('[aria-label="Kappa by stage"]').toMatch(/0\.87.*later rounds/);
  await window.shoot('lead-agreement-later');
});

test('a rule that breaks finished work is shown first, and then gold is in dispute', async () => {
  await window.press('Control+2');
  await window.click('[data-part=scheme]');
  await window.click('[data-entry=premise]');
  await window.click('[aria-label="May link only to"] [value=claim]');
  await window.click('#save');
  await shows('[data-broken]').toMatch(/would break \d+ finished rounds in 4 reviews/);
  await window.shoot('lead-scheme-broken');
  await window.click('#save-and-return');
  await shows('.remark').toMatch(/Saved the scheme, and asked for \d+ new rounds/);

  await window.press('Control+9');
  // Each review has one premise, which supports a claim.
  await shows('[data-figure=Disputes]').toContain('Gold breaks a rule at 5 clauses');
  await shows('[data-figure="Reviews with gold"] b').toBe('0');
  await window.shoot('lead-gold-open');
  await window.click('[data-command=adjudicate]');
  await shows('[aria-label=Answers] .callout').toContain('may link only to');
  await window.shoot('lead-adjudication-open');
  await window.press('i');
  await shows('[data-inspection] .conflict').toContain('Gold is unfinished');
  await window.shoot('lead-inspection-open');
});
