// `clausa simulate` counts keys by a model of the window. Here the real one gets those keys.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { finishedBy, readCorpus, writeCorpus } from './corpus';
import { clausa } from './programs';
import { ClausaWindow, until } from './window';

const X_KEYS: Record<string, string> = {
  '.': 'period',
  enter: 'Return',
  home: 'Home',
  end: 'End',
  arrowup: 'Up',
  arrowdown: 'Down',
  arrowright: 'Right',
};

/** As `crates/app/src/simulate/sheet.rs` has it. */
const SHEET_HEIGHT = 592;

/** A review that runs past the fold. Its clauses take a line each, so no font moves that. */
function longReview() {
  const lines = finishedBy('Ada', 6).flatMap(({ text, clauses, annotations }) =>
    clauses.map(({ start, end }, index) => ({
      text: Array.from(text).slice(start, end).join(''),
      label: annotations[0]?.labels[index] ?? null,
    })),
  );
  const kept = [
    { text: 'We had a wonderful stay.', label: 'major_claim' },
    ...lines.filter(({ text, label }) => text.length < 50 && label !== 'major_claim').slice(0, 25),
  ];
  const labels = kept.map(({ label }) => label);
  const links = labels.flatMap((label, source) => {
    const target = label === 'premise' ? Math.max(0, labels.lastIndexOf('claim', source)) : 0;
    return label === 'premise' || label === 'claim' ? { source, target, type: 'support' } : [];
  });
  let end = -1;
  const clauses = kept.map(({ text }) => ({ start: end + 1, end: (end += 1 + text.length) }));
  return {
    text: kept.map(({ text }) => text).join(' '),
    clauses,
    annotations: [{ labels, links }],
  };
}

// The starter has learned the invented reviews, so these answers are changed to need corrections.
test.for([...finishedBy('Ada', 3), longReview()])(
  'simulate’s keys give review %# its annotation',
  async ({ text, clauses, annotations: [answer] }) => {
    const folder = mkdtempSync(join(tmpdir(), 'clausa-simulate-'));
    const labels = answer?.labels.map((label) => (label === 'background' ? 'other' : label));
    const major = labels?.indexOf('major_claim') ?? -1;
    const links = answer?.links.map((link, order) => {
      if (order % 3 === 0) return { ...link, type: link.type === 'support' ? 'attack' : 'support' };
      return order % 3 === 1 && major >= 0 ? { ...link, target: major } : link;
    });
    const corpus = writeCorpus(join(folder, 'answer.jsonl'), [
      { text, clauses, annotations: [{ labels, links }] },
    ]);
    const { runs } = JSON.parse(
      await clausa(folder, 'simulate', corpus, '--shuffles', '0', '--json'),
    ) as { runs: { reviews: { keys: string[] }[] }[] };
    const keys = runs[0]?.reviews[0]?.keys ?? [];

    const fresh = join(folder, 'Fresh.clausa');
    await clausa(folder, 'init', fresh);
    await clausa(
      folder,
      'import',
      fresh,
      writeCorpus(join(folder, 'plain.jsonl'), [{ text, clauses }]),
    );
    const window = await ClausaWindow.launch(folder, {}, [fresh], [1280, 800]);
    onTestFinished(() => window.quit().finally(() => rmSync(folder, { recursive: true })));
    await window.type('Ada');
    await window.press('Enter', 'Enter');
    await until(async () => (await window.settled()).current?.suggestion);
    const height = () =>
      window.browser.execute(() => document.querySelector('.scroller')?.clientHeight ?? 0);
    // The system's menu bar has no fixed height.
    const spare = (await height()) - SHEET_HEIGHT;
    expect(Math.abs(spare)).toBeLessThan(16);
    await window.resize(1280, 800 - spare);
    await expect.poll(height).toBe(SHEET_HEIGHT);
    for (const key of keys) {
      await window.burst(
        key
          .split('+')
          .map((part) => X_KEYS[part] ?? part)
          .join('+'),
      );
    }
    const out = join(folder, 'typed.jsonl');
    await clausa(folder, 'export', fresh, out);
    expect(readCorpus(out)[0]?.annotations, keys.join(' ')).toMatchObject([
      { status: 'finished', labels, links },
    ]);
  },
);
