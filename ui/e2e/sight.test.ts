// What only a real layout and real timing can show: the fold, keys typed ahead, double clicks.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { inventedReviews, readCorpus, writeCorpus } from './corpus';
import { clausa } from './programs';
import { ClausaWindow, until } from './window';

const home = mkdtempSync(join(tmpdir(), 'clausa-sight-'));
const project = join(home, 'Long.clausa');
let window: ClausaWindow;

async function exported() {
  const path = join(mkdtempSync(join(home, 'export-')), 'corpus.jsonl');
  await clausa(home, 'export', project, path);
  return readCorpus(path).map(({ annotations }) => annotations);
}

/** The clauses with such a chip, where a ray at its middle meets the chip and nothing over it. */
function visible(chip: string): Promise<number[]> {
  return window.browser.execute((chip) => {
    return Array.from(document.querySelectorAll('.sheet li')).flatMap((line, index) => {
      const box = line.querySelector(chip)?.getBoundingClientRect();
      const isHit = (y: number) =>
        line.contains(document.elementFromPoint((box?.left ?? 0) + 9, y));
      return box && isHit(box.top + 1) && isHit(box.bottom - 1) ? index : [];
    });
  }, chip);
}

const suggested = () => until(async () => (await window.settled()).current?.suggestion);
const where = <T>(items: T[], test: (item: T) => unknown) =>
  items.flatMap((item, index) => (test(item) ? index : []));

beforeAll(async () => {
  const texts = inventedReviews().map(({ text }) => text.replace(/\s+/g, ' '));
  const long = [0, 4, 8, 12].map((from) => ({ text: texts.slice(from, from + 4).join(' ') }));
  await clausa(home, 'init', project);
  await clausa(home, 'import', project, writeCorpus(join(home, 'long.jsonl'), long));
  window = await ClausaWindow.launch(home, {}, [project]);
  await window.type('Ada');
  await window.press('Enter');
});
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await window.shoot('failure');
});
afterAll(() => window.quit().finally(() => rmSync(home, { recursive: true })));

test('a double click on a row opens its review, and does nothing there', async () => {
  await window.press('ArrowDown');
  expect(await window.doubleClick('#review-0 .excerpt')).toMatchObject({
    review: 1,
    focus: 0,
    status: null,
  });
});

test('. takes the confident labels above the fold, with a panel open too', async () => {
  await suggested();
  await window.press('d');
  const inView = await visible('[data-sureness=confident]');
  const { clauses } = await window.settled();
  await window.shoot('fold');
  expect(inView.length).toBeGreaterThan(0);
  expect(where(clauses, ({ sureness }) => sureness === 'confident').length).toBeGreaterThan(
    inView.length,
  );
  expect(where((await window.burst('period')).labels, Boolean)).toEqual(inView);
  expect(where((await exported())[0]?.[0]?.provenance ?? [], (how) => how?.shown)).toEqual(inView);
  await window.press('d');
});

test('Shift+Enter takes the proposed links that scrolling has left in view', async () => {
  const { labels } = await window.settled();
  await window.press(...labels.filter((label) => label === null).map(() => 'Enter'));
  await expect.poll(() => window.text('[data-round]')).not.toContain('on their way');
  await window.browser.execute(() => document.querySelector('.scroller')?.scrollTo(0, 315));
  await window.settled();
  const inView = await visible('[data-link=proposed]');
  expect(inView.length).toBeGreaterThan(0);
  await window.press('Shift+Enter');
  const links = (await exported())[0]?.[0]?.links;
  expect(links?.map(({ source }) => source)).toEqual(inView);
});

test('keys that come before a clause is painted take no suggestion, and log none', async () => {
  await window.press('ArrowRight');
  await suggested();
  // Sent in one go, since a frame may come between any two of the X server's keys.
  await window.browser.execute(() => {
    for (const key of ['End', 'Enter', 's', '6']) {
      const code = key === '6' ? 'Digit6' : '';
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key, code, bubbles: true }));
    }
  });
  await window.settled();
  const round = (await exported())[1]?.[0];
  expect([round?.labels.filter(Boolean), round?.links]).toEqual([['other'], []]);
  expect(round?.provenance.at(-1)).toMatchObject({ via: 'chosen' });
  expect(round?.provenance.at(-1)?.shown ?? null).toBeNull();
});

test('a double click on Skip skips one review', async () => {
  expect(await window.doubleClick('[data-command=skip]')).toMatchObject({
    review: 3,
    status: null,
  });
});

test('a note that was being typed, and a refused link, outlive the program', async () => {
  await window.press('ArrowLeft', 'ArrowLeft');
  const { focus } = await until(async () => {
    const sight = await window.settled();
    return sight.current?.proposal ? sight : (await window.press('Space'), false);
  });
  await window.press('u', 'Home', ...Array<string>(focus).fill('ArrowDown'), 'n');
  await window.type('is this one');
  await window.quit();
  window = await ClausaWindow.launch(home);
  await until(async () => (await window.settled()).clauses.some(({ proposal }) => proposal));
  expect(await window.settled()).toMatchObject({
    focus,
    current: { proposal: null, note: 'Note not saved is this one' },
  });
  await window.shoot('unsaved-note');
  await window.press('n');
  await window.click('header .button');
  expect((await exported())[0]?.[0]?.notes).toMatchObject([{ clause: focus, text: 'is this one' }]);
});
