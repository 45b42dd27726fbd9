// `npm run screenshot` remakes docs/images/annotating.png from the sample project.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from './programs';
import { ClausaWindow, until } from './window';

test('pictures a review of the sample project, half done', async () => {
  const home = mkdtempSync(join(tmpdir(), 'clausa-screenshot-'));
  const window = await ClausaWindow.launch(home, { GTK_THEME: 'Adwaita' });
  onTestFinished(() => window.quit().finally(() => rmSync(home, { recursive: true })));

  await window.browser.execute(() => document.getElementById('sample')?.focus());
  await window.press('Enter');
  await window.type('Ada');
  await window.press('Enter', 'Enter');
  await until(async () => (await window.settled()).current?.suggestion);

  // Linking as one goes, so that the picture has both links and suggested labels.
  await window.press('1', '4');
  for (const [label, link] of ['2s', '3s', '2a']) {
    await window.press(label ?? '', 'ArrowUp', link ?? '');
  }
  const sight = await window.press('3');
  expect(sight.current?.suggestion).not.toBeNull();
  await until(async () => (await window.settled()).clauses[5]?.proposal);
  await window.shoot('annotating', join(ROOT, 'docs/images'));
});
