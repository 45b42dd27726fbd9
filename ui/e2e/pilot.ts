// The team's invented reviews, and what each annotator makes of them.

import { writeFileSync } from 'node:fs';

export const LABELS: Record<string, string> = {
  1: 'major_claim',
  2: 'claim',
  3: 'premise',
  4: 'background',
  6: 'other',
};

export const EXPLANATION =
  'Anyone could count the flights of stairs, so that clause is a premise for the claim before it.';

/** `keys` are Ada's labels, and those of anyone who is not named. The last review has gold. */
// prettier-ignore
export const REVIEWS: { clauses: string[]; keys: Record<string, string> }[] = [
  { clauses: ['A restful week by the lake.', 'Our room was wonderfully quiet.', 'We never heard the road.', 'We came for my aunt’s birthday.', 'The town has a market on Fridays.'],
    keys: { Ada: '12346', Ben: '12246', Cleo: '12244' } },
  { clauses: ['Not worth the money.', 'Breakfast was a treat, to be fair.', 'They bake the bread themselves.', 'I was there for a trade fair.', 'It rained all week.'],
    keys: { Ada: '12346', Cleo: '12246' } },
  { clauses: ['The best guest house on the coast.', 'The owners are so kind.', 'They drove us to the ferry at dawn.', 'This was our third visit.', 'The ferry takes an hour.'],
    keys: { Ada: '12346' } },
  { clauses: ['A fine base for walking.', 'The drying room is excellent.', 'Our boots were dry by morning.', 'We were a party of six.', 'The ridge path is steep.'],
    keys: { Ada: '12346' } },
  { clauses: ['A charming old inn.', 'The attic room is a real hideaway.', 'It is four flights up.', 'We stayed two nights in May.', 'The castle shuts on Mondays.'],
    keys: { Ada: '12346', Ben: '12246', Cleo: '12246' } },
];

export function keysOf(text: string, annotator: string): string[] {
  const keys = REVIEWS.find(({ clauses }) => text.startsWith(clauses[0] ?? ''))?.keys;
  return Array.from(keys?.[annotator] ?? keys?.Ada ?? '');
}

export function writePilot(path: string): string {
  const lines = REVIEWS.map(({ clauses }, index) => {
    const text = clauses.join(' ');
    const gold = {
      annotator: 'Lena',
      kind: 'gold',
      labels: keysOf(text, 'Ada').map((key) => LABELS[key]),
      links: [1, 2].map((source) => ({ source, target: source - 1, type: 'support' })),
      notes: [{ clause: null, flagged: false, text: EXPLANATION }],
    };
    return JSON.stringify({
      id: `pilot-${index + 1}`,
      text,
      clauses: clauses.map((clause) => {
        const start = text.indexOf(clause);
        return { start, end: start + clause.length };
      }),
      annotations: index === REVIEWS.length - 1 ? [gold] : [],
    });
  });
  writeFileSync(path, lines.join('\n'));
  return path;
}
