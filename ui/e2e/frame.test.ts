// The first run, and what the window remembers on this computer.

import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { windowTitled, withoutEncoder, xdotool } from './programs';
import { ClausaWindow, until } from './window';

const home = mkdtempSync(join(tmpdir(), 'clausa-frame-'));
let window: ClausaWindow;

const pageWidth = () => window.browser.execute(() => innerWidth);
const geometry = async () =>
  /Geometry: (\S+)/.exec(await xdotool('getwindowgeometry', await windowTitled('Clausa')))?.[1];

beforeAll(async () => {
  window = await ClausaWindow.launch(home, withoutEncoder(home));
});
afterAll(() => window.quit().finally(() => rmSync(home, { recursive: true })));

test('the sample’s tour leads to a first label', async () => {
  await window.click('#sample');
  await window.type('Ada');
  await window.press('Enter');
  expect(await window.text('[data-tour]')).toContain('Tour, 1 of');
  await window.shoot('tour-list');
  await window.click('[data-tour] button');
  await until(async () => (await window.settled()).current?.suggestion);
  await window.shoot('tour-label');
  expect(await window.audit()).toEqual([]);
  expect(await window.press('1')).toMatchObject({ saving: 'saved', status: 'draft' });
  expect(await window.text('[data-tour]')).not.toContain('Tour, 2 of');
});

test('a native menu runs a command', async () => {
  // F10 opens the first menu. The last is Help, whose third item changes keys.
  await xdotool('key', '--delay', '300', 'F10', 'Left', 'Down', 'Down', 'Down', 'Return');
  await expect.poll(() => window.text('aside h2')).toBe('Change keys');
  await window.focus();
});

test('a changed key, the text size and the window’s size outlive a restart', async () => {
  await window.click('[data-rebind=flag]');
  await window.press('b');
  await window.shoot('change-keys');
  await window.press('Escape');
  await window.resize(1500, 900);
  await window.press('Control+=', 'Control+=', 'Control+=');
  await expect.poll(pageWidth).toBe(1000);
  await window.shoot('large-text');

  // The size is written when the window loses the focus, or closes.
  await xdotool('search', '--maxdepth', '0', '--name', '', 'windowfocus');
  await expect.poll(() => existsSync(join(home, 'window.json'))).toBe(true);
  await window.quit();
  window = await ClausaWindow.launch(home, withoutEncoder(home), [], null);
  await expect.poll(geometry).toBe('1500x900');
  await expect.poll(pageWidth).toBe(1000);
  expect((await window.press('b')).current?.note).toBe('⚑ Flagged');
  expect(await window.text('[data-tour]')).toBe('');
});
