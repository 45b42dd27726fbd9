// Losing a project in the real window, and getting it back.

import { mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { clausa } from './programs';
import { ClausaWindow } from './window';

const home = mkdtempSync(join(tmpdir(), 'clausa-backups-'));
const project = join(home, '<i>Pilot.clausa');
const restored = join(home, 'Back.clausa');
let window: ClausaWindow;

async function palette(words: string) {
  await window.press('Control+k');
  await window.type(words);
  await window.press('Enter');
}

beforeAll(async () => {
  const clauses = [0, 10, 20].map((start) => ({ start, end: start + 9 }));
  const reviews = join(home, 'reviews.jsonl');
  writeFileSync(reviews, JSON.stringify({ text: 'Fine inn. Soft bed. Good tea.', clauses }));
  await clausa(home, 'init', project);
  await clausa(home, 'import', project, reviews);
  const env = { HF_HOME: join(home, 'no-models'), HF_HUB_CACHE: '' };
  window = await ClausaWindow.launch(home, env, [project]);
});
afterAll(async () => {
  await window.quit().finally(() => rmSync(home, { recursive: true }));
});

test('never says “Saved” of a file that was deleted, and rescues what it held', async () => {
  await window.type('Bo');
  await window.press('Enter', 'Enter', '1');
  expect(await window.text('[data-saving]')).toContain('✓ Saved');
  rmSync(project);
  const { failure, labels } = await window.press('2');
  expect(failure).toMatch(/^Not saved.*deleted while it was open/);
  expect([labels, await window.text('[data-saving]')]).toEqual([
    ['major_claim', null, null],
    'Not saved',
  ]);
  await window.shoot('deleted-while-open');
});

test('restores it from the start screen, into a new file', async () => {
  await palette('close the project');
  await window.shoot('start-with-backups');
  await window.click('#backups');
  await expect.poll(() => window.text('summary b')).toBe('<i>Pilot');
  // The first dismisses the failure.
  expect((await window.press('Escape', 'Escape')).screen).toBe('start');
  await window.click('#backups');
  const sight = await window.choose('[data-restore]', 'Keep the project as', restored);
  expect(sight.labels).toEqual(['major_claim', null, null]);
  expect((await window.press('3')).failure).toBeFalsy();
  expect(await clausa(home, 'doctor', restored)).toContain('is sound');
});

test('says that a backup failed until one has worked', async () => {
  const folder = join(home, 'backups');
  renameSync(folder, `${folder}-aside`);
  writeFileSync(folder, 'in the way');
  await palette('close the project');
  await expect.poll(() => window.text('.danger')).toMatch(/^No backup could be made/);
  await window.click(`button[title="${restored}"]`);
  expect(await window.text('footer')).toContain('Not backed up');

  rmSync(folder);
  renameSync(`${folder}-aside`, folder);
  await window.click('button=Not backed up');
  await window.browser.$('table').waitForExist();
  await window.shoot('backup-failed');
  await window.click('#back-up');
  await window.browser.$('[data-restore=request]').waitForExist();
  expect(await window.text('footer')).not.toContain('Not backed up');
  expect(await window.audit()).toEqual([]);
  await window.shoot('backups');
});
