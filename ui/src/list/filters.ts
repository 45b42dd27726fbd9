import type { Filter, ReviewCounts } from '../api/types';

export const FILTERS: { filter: Filter; name: string; empty: string }[] = [
  { filter: 'all', name: 'All', empty: 'This project has no reviews.' },
  { filter: 'open', name: 'To do', empty: 'Nothing is left to do.' },
  { filter: 'new', name: 'New', empty: 'You have started every review.' },
  { filter: 'draft', name: 'Draft', empty: 'No review is half done.' },
  { filter: 'finished', name: 'Finished', empty: 'You have not finished a review yet.' },
  { filter: 'skipped', name: 'Skipped', empty: 'You have skipped nothing.' },
  { filter: 'flagged', name: 'Flagged', empty: 'You have flagged nothing.' },
  { filter: 'breached', name: 'Problems', empty: 'No review breaks a rule or holds a conflict.' },
];

export function countOf(filter: Filter, counts: ReviewCounts): number {
  return filter === 'open' ? counts.new + counts.draft : counts[filter];
}
