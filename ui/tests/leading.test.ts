import { expect, test } from 'vitest';
import type { InspectedRound, ReviewSummary, Team } from '../src/api/types';
import { adviceFor } from '../src/lead/overview/advice';
import { columnsOf } from '../src/review/columns';
import { ANY_REVIEW, filterReviews, type ReviewFilter } from '../src/lead/state/filter';
import { team } from './fake';

function summary(id: string, fields: Partial<ReviewSummary>): ReviewSummary {
  const people = { stages: [], assigned: [], finished: [], waiting: [] };
  const marks = { conflicts: 0, has_gold: false, is_check: false, excluded: false };
  return {
    review: id,
    id,
    number: 1,
    opening: '',
    agreement: null,
    ...people,
    ...marks,
    ...fields,
  };
}

const ROWS = [
  summary('a', { stages: ['Pilot'], assigned: ['Ada'] }),
  summary('b', { agreement: 1, finished: ['Ada'], has_gold: true, is_check: true }),
  summary('c', { agreement: 0, excluded: true, opening: 'Noisy lift' }),
  summary('d', { agreement: 0.5, conflicts: 1, stages: ['Pilot'], has_gold: true }),
];

test.for<[Partial<ReviewFilter>, string]>([
  [{}, 'cdba'],
  [{ order: 'best' }, 'bdca'],
  [{ order: 'import' }, 'abcd'],
  [{ stage: 'Pilot' }, 'da'],
  [{ annotator: 'Ada' }, 'ba'],
  [{ gold: 'without', excluded: 'not' }, 'a'],
  [{ gold: 'checks' }, 'b'],
  [{ excluded: 'only' }, 'c'],
  [{ search: ' noisy' }, 'c'],
  [{ conflicts: true }, 'd'],
])('the list with %o is %s', ([filter, ids]) => {
  expect(filterReviews(ROWS, { ...ANY_REVIEW, ...filter }).map(({ id }) => id)).toEqual(
    Array.from(ids),
  );
});

const member = (finished: number, excluded = false) => ({
  name: 'Ada',
  excluded,
  progress: { assigned: 4, finished, skipped: 0 },
});
const guidelines = [{ id: 'g', number: 1, guidelines: { text: '', examples: [] } }];

test.for<[Partial<Team>, string]>([
  [{ reviews: 0, unassigned: 0 }, 'import'],
  [{}, 'tab:setup'],
  [{ guidelines }, 'tab:sharing'],
  [{ members: [member(1)] }, 'tab:packets'],
  [{ members: [member(4), member(0, true)] }, 'tab:agreement'],
  [{ members: [member(1)], open_flags: 1 }, 'tab:inbox'],
  [{ members: [member(1)], conflicts: 1 }, 'conflicts'],
])('the first advice for %j is %s', ([fields, command]) => {
  expect(adviceFor(team(fields))[0]?.command).toBe(command);
});

test('an inspection compares gold with each annotator’s last finished round', () => {
  const round = (annotator: string, fields: Partial<InspectedRound>): InspectedRound => ({
    ...{ annotator, kind: 'annotation', number: 1, status: 'finished', excluded: false },
    ...{ labels: [], links: [], notes: [], conflicts: [], override_reason: null, ...fields },
  });
  const columns = columnsOf([
    round('Cleo', { excluded: true }),
    round('Ada', { number: 3, status: 'draft' }),
    round('Ada', { number: 2 }),
    round('Ada', {}),
    round('Lena', { kind: 'gold' }),
  ]);
  expect(columns.map(({ title, detail, isAside }) => [title, detail, isAside])).toEqual([
    ['Gold', '', false],
    ['Ada', 'round 1', true],
    ['Ada', 'round 2', false],
    ['Ada', 'round 3, draft', true],
    ['Cleo', 'round 1, excluded', true],
  ]);
});
