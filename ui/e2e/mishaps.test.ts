// Off the main road, in the real window: no encoder, wrong files, second thoughts, a long review.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { clausa, withoutEncoder, xdotool } from './programs';
import { ClausaWindow, until } from './window';

const home = mkdtempSync(join(tmpdir(), 'clausa-mishaps-'));
const project = join(home, 'Pilot.clausa');
let window: ClausaWindow;

function write(name: string, records: object[]): string {
  writeFileSync(join(home, name), records.map((record) => JSON.stringify(record)).join('\n'));
  return join(home, name);
}

beforeAll(async () => {
  await clausa(home, 'init', project);
  window = await ClausaWindow.launch(home, withoutEncoder(home));
});
afterAll(async () => {
  await window.quit().finally(() => rmSync(home, { recursive: true }));
});

test('refuses a file that is no project, and leaves it alone', async () => {
  const impostor = write('Impostor.clausa', [{ text: 'Not a project.' }]);
  const { screen, failure } = await window.chooseFile('Open a project', impostor, 'Control+o');
  expect([screen, readFileSync(impostor, 'utf8')]).toEqual(['start', '{"text":"Not a project."}']);
  expect(failure).toMatch(/not a Clausa project/i);
  await window.shoot('not-a-project');
});

test('says that the encoder is missing, and why it can’t be fetched', async () => {
  await window.chooseFile('Open a project', project, 'Control+o');
  await window.type('Bo');
  await window.press('Enter');
  await expect.poll(() => window.text('footer')).toContain('No encoder');
  await window.click('[data-encoder*=MiniLM]');
  await expect.poll(() => window.text('.danger')).toContain('HF_HUB_OFFLINE');
  await window.shoot('no-encoder');
  await window.press('Escape');
});

test('imports a label of another name once it is mapped', async () => {
  const annotations = [{ annotator: 'Bo', labels: ['Verdict'] }];
  const path = write('theirs.jsonl', [
    { text: 'A fine inn.', clauses: [{ start: 0, end: 11 }], annotations },
  ]);
  await window.press('Control+i');
  await window.chooseFile('Import a file', path);
  await expect.poll(() => window.text('[data-hint]')).toBe('First choose what “Verdict” means.');
  await window.click('summary');
  await window.shoot('import-mapping');

  await window.browser.$('[data-name=Verdict] select').selectByAttribute('value', 'major_claim');
  await window.click('#import:enabled');
  await expect.poll(() => window.text('main h2')).toBe('Imported 1 review');
  await window.click('button=Go to the reviews');
  expect(await window.press('Enter')).toMatchObject({
    status: 'finished',
    labels: ['major_claim'],
  });
});

test('a cancelled import adds nothing', async () => {
  const text = 'The lift was slow, but the view from the roof made up for it. '.repeat(8);
  const path = write(
    'many.jsonl',
    Array.from({ length: 50_000 }, (_, id) => ({ id, text })),
  );
  await window.press('Control+i');
  await window.chooseFile('Import a file', path);
  await window.click('#import:enabled');
  await window.browser.$('[role=progressbar][aria-valuenow]').waitForExist();
  await window.shoot('import-progress');
  await window.press('Escape');
  await expect.poll(() => window.text('.remark')).toBe('Cancelled. Nothing was imported.');
  expect(await window.press('Escape')).toMatchObject({ screen: 'list', total: 1 });
});

test('shows what the command line wrote when the window has the focus again', async () => {
  await xdotool('windowfocus', await xdotool('search', '--maxdepth', '0', '--name', ''));
  await until(() => window.browser.execute(() => !document.hasFocus()));
  const clauses = Array.from({ length: 500 }, (_, n) => ({ start: n * 20, end: n * 20 + 19 }));
  const text = clauses.map((_, n) => `Room ${100 + n} was quiet. `).join('');
  await clausa(home, 'import', project, write('long.jsonl', [{ text, clauses }]));
  await window.focus();
  await until(async () => (await window.settled()).total === 2);
});

test('keeps the current clause in sight in a review of 500, with suggestions', async () => {
  await window.press('End', 'Enter');
  await until(async () => (await window.settled()).current?.suggestion);
  const sight = await window.burst(...Array<string>(30).fill('6'));
  expect(sight.focus).toBeGreaterThanOrEqual(30);
  expect(await window.text('[data-round]')).toContain('30 of 500');
  expect(await window.browser.$('[aria-current=true]').isDisplayed({ withinViewport: true })).toBe(
    true,
  );
  await window.shoot('long-review');
});
