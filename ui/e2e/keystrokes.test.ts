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

// The starter has learned the invented reviews, so these answers are changed to need corrections.
test.for(finishedBy('Ada', 3))(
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
    const window = await ClausaWindow.launch(folder, {}, [fresh]);
    onTestFinished(() => window.quit().finally(() => rmSync(folder, { recursive: true })));
    await window.type('Ada');
    await window.press('Enter', 'Enter');
    await until(async () => (await window.settled()).current?.suggestion);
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
