import { expect, test } from 'vitest';
import type { Commands, Plan, Publication, ReviewSummary } from '../src/api/types';
import { change, click, failure, FakeBackend, openWindow, settle, team, textOf } from './fake';

async function open(tab: string, prepare: (backend: FakeBackend) => void) {
  const backend = new FakeBackend();
  prepare(backend);
  const workspace = await openWindow(backend);
  workspace.run('list');
  workspace.run(`tab:${tab}`);
  await settle();
  await settle();
  return { backend, workspace };
}

function publishing(backend: FakeBackend) {
  const publication: Publication = {
    card: { title: 'Rooms', authors: [], licence: '', source: '', citation: '', description: '' },
    licences: ['MIT'],
    releases: [],
    settings: {
      gold_only: false,
      named: false,
      splits: { shares: [80, 10, 10], by: null, seed: 0 },
      without_fields: [],
    },
  };
  const preview = ({ plan }: Commands['preview_release']['args']) => ({
    sides: [7 + plan.keep.length, 1, 1] as [number, number, number],
    with_gold: 4,
    changes: null,
    unfinished: ['Flags with no answer: 1.'],
    contacts: [{ review: 'k', id: 'r7', found: ['a@b.org'], is_kept: false, is_published: false }],
    messages: [],
    notes: [],
  });
  backend.replies.publication = () => publication;
  backend.replies.set_card = ({ card }) => ((publication.card = card), null);
  backend.replies.preview_release = preview;
  backend.replies.release = ({ name, plan }) => {
    const { sides } = preview({ plan });
    const date = publication.card.authors.join(' and ');
    publication.releases.push({ name, date, sides, changes: null, erased: 0 });
    return preview({ plan });
  };
}

test('a release waits for the card, saves it first, and takes what the lead kept', async () => {
  const { workspace } = await open('publish', publishing);
  expect(textOf('[data-next-release]')).toMatch(/9 reviews.*Flags with no answer.*a@b\.org/);
  await change('[name=version]', ' 1.0');
  expect(textOf('[data-obstacle]')).toBe('The card needs an author and a licence.');
  expect(textOf('#release:disabled')).toBe('Release as it is');

  await change('[name=authors]', 'Ada\nBen');
  await change('[name=licence]', 'MIT');
  // What is typed outlives a change of tab.
  workspace.run('tab:overview');
  workspace.run('tab:publish');
  await settle();
  await change('[name=version]', ' 1.0');
  await click('[aria-label="Keep r7"]');
  await click('#release');
  await settle();
  expect(textOf('[data-release="1.0"]')).toContain('Ada and Ben 10 reviews: train 8');
  expect(textOf('#save-card:disabled')).toBe('Save the card');
});

test('a release is exported as it is, and its tables overwrite only when told to', async () => {
  const [exported, overwrites]: [unknown[], boolean[]] = [[], []];
  const { backend, workspace } = await open('publish', (backend) => {
    publishing(backend);
    const first = { name: '1.0', date: '', changes: null, erased: 0 };
    backend.replies.publication?.({}).releases.push({ ...first, sides: [1, 1, 1] });
  });
  backend.picked = '/taken';
  backend.replies.write_tables = ({ overwrite }) => {
    overwrites.push(overwrite);
    if (!overwrite) throw failure('exists', '/taken is already there');
    return [];
  };
  await click('[data-tables]');
  await click('#overwrite');
  expect([overwrites, textOf('[data-outcome]')]).toEqual([[false, true], 'Wrote /taken']);

  const summary = { reviews: 3, annotations: 3, notes: [], messages: [], paths: [] };
  backend.replies.preview_export = () => summary;
  backend.replies.export = ({ options }) => (exported.push(options), summary);
  await click('[data-export]');
  expect([workspace.screen, textOf('[name=status]')]).toEqual(['export', '']);
  await click('#export');
  expect(exported).toMatchObject([{ format: 'huggingface', selection: { release: '1.0' } }]);
});

const ADA = { name: 'Ada', excluded: false, progress: { assigned: 1, finished: 0, skipped: 0 } };

test('a plan takes a filter, strata and pasted ids', async () => {
  const plans: Plan[] = [];
  await open('sharing', ({ replies }) => {
    replies.team = () => team({ members: [ADA] });
    replies.fields = () => ['hotel', 'stars'].map((name) => ({ name, values: [] }));
    replies.assign = ({ plan }) => {
      plans.push(plan);
      const groups: [string, number][] = [['Alder', 2]];
      return { reviews: 2, blind: 0, shares: [['Ada', 2]], draw: null, groups, messages: [] };
    };
  });
  await change('[name=per-review]', '1');
  await click('[aria-label="Stratify by"] [value=hotel]');
  expect(textOf('#assign:disabled + span')).toBe('Say how many reviews to draw.');
  await change('[name=limit]', '2');
  await click('#add-condition');
  await change('[aria-label=Value]', 'Alder');
  await change('[name=ids]', 'Smith, 1\r\n\r\nr2\n');
  await click('#assign');
  const conditions = [{ field: 'hotel', comparison: '=', value: 'Alder' }];
  expect(plans).toMatchObject([
    { limit: 2, ids: ['Smith, 1', 'r2'], sampling: { conditions, strata: ['hotel'] } },
  ]);
  expect(textOf('[aria-label=Groups]')).toBe('Alder 2');
});

test('the packets’ tab says that unsaved guidelines won’t go out', async () => {
  const { backend, workspace } = await open('packets', ({ replies }) => {
    replies.team = () => team({ members: [ADA] });
    replies.write_packets = () => [{ annotator: 'Ada', path: '/out/a.clausa', reviews: 1 }];
  });
  expect(textOf('[data-unsaved]')).toBe('');
  if (workspace.lead) workspace.lead.guidelines.value.text = 'New.';
  backend.picked = '/out';
  await click('[data-command=write-packets]');
  expect(textOf('[data-unsaved] p')).toContain('unsaved changes to the guidelines');
  expect(textOf('.remark')).toBe('Wrote 1 packet, without your unsaved changes to the guidelines.');
});

test('a stage’s name that is refused goes back to the one it has', async () => {
  const stage = { id: 's', name: 'Pilot', guidelines: null, cuts_locked: false };
  await open('setup', ({ replies }) => {
    replies.team = () => team({ stages: [{ stage, progress: ADA.progress }] });
    replies.set_stage = () => {
      throw failure('bad_input', 'a stage needs a name');
    };
  });
  await click('[data-part=stages]');
  await change('[aria-label=Name]', ' ');
  expect(document.querySelector<HTMLInputElement>('[aria-label=Name]')?.value).toBe('Pilot');
  expect(textOf('.danger')).toContain('stage needs a name');
});

test('excluded reviews can’t be returned', async () => {
  const row = (id: string, excluded: boolean): ReviewSummary => ({
    ...{ review: id, id, number: 1, opening: '', agreement: null, conflicts: 0, excluded },
    ...{ stages: [], assigned: [], finished: ['Ada'], waiting: [] },
    ...{ has_gold: false, is_check: false },
  });
  await open('reviews', ({ replies }) => {
    replies.review_summaries = () => [row('a', true), row('b', false)];
  });
  await click('#summary-0 .tick');
  expect([textOf('#return'), textOf('#restore')]).toEqual(['', 'Restore']);
  await click('#summary-1 .tick');
  await click('#return');
  expect(textOf('form .primary')).toBe('Return 1 review');
});
