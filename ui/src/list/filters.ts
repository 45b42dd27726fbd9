import type { Filter, ReviewCounts } from '../api/types';

/** In the order of their keys, from 1 to 0. */
export const FILTERS: { filter: Filter; name: string; empty: string }[] = [
  { filter: 'all', name: 'All', empty: 'This project has no reviews.' },
  { filter: 'open', name: 'To do', empty: 'Nothing is left to do.' },
  { filter: 'new', name: 'New', empty: 'You have started every review.' },
  { filter: 'draft', name: 'Draft', empty: 'No review is half done.' },
  { filter: 'finished', name: 'Finished', empty: 'You have not finished a review yet.' },
  { filter: 'skipped', name: 'Skipped', empty: 'You have skipped nothing.' },
  { filter: 'flagged', name: 'Flagged', empty: 'You have flagged nothing.' },
  { filter: 'breached', name: 'Problems', empty: 'No review breaks a rule or holds a conflict.' },
  { filter: 'returned', name: 'Returned', empty: 'No review is waiting for another round.' },
  { filter: 'practice', name: 'Practice', empty: 'No practice is left to do.' },
];

export function keyOf(filter: Filter): string {
  return String((FILTERS.findIndex((entry) => entry.filter === filter) + 1) % 10);
}

/** What the lead has asked for stands first, and only while there is some. */
export function filtersToShow(counts: ReviewCounts, current: Filter) {
  const isAsked = ({ filter }: { filter: Filter }) =>
    filter === 'practice' || filter === 'returned';
  const asked = FILTERS.filter(isAsked).reverse();
  return [
    ...asked.filter(({ filter }) => filter === current || countOf(filter, counts) > 0),
    ...FILTERS.filter((entry) => !isAsked(entry)),
  ];
}

export function countOf(filter: Filter, counts: ReviewCounts): number {
  return filter === 'open' ? counts.new + counts.draft : counts[filter];
}

/** Whether a filter leaves out none of what is to do. Practice leads on to the rest. */
export function isWholeWork(filter: Filter): boolean {
  return filter === 'all' || filter === 'open' || filter === 'practice';
}
