import type { ReviewSummary } from '../../api/types';

/** Which reviews the lead lists, and in what order. An empty field lets all through. */
export interface ReviewFilter {
  stage: string;
  annotator: string;
  gold: '' | 'with' | 'without' | 'checks';
  excluded: '' | 'only' | 'not';
  conflicts: boolean;
  search: string;
  order: 'worst' | 'best' | 'import';
}

export const ANY_REVIEW: ReviewFilter = {
  stage: '',
  annotator: '',
  gold: '',
  excluded: '',
  conflicts: false,
  search: '',
  order: 'worst',
};

/** A review with no agreement yet comes last either way, since it is neither good nor bad. */
export function filterReviews(rows: ReviewSummary[], filter: ReviewFilter): ReviewSummary[] {
  const { stage, annotator, gold, excluded, order } = filter;
  const search = filter.search.trim().toLowerCase();
  const passing = rows.filter(
    (row) =>
      (!stage || row.stages.includes(stage)) &&
      (!annotator || row.assigned.includes(annotator) || row.finished.includes(annotator)) &&
      (!gold || (gold === 'checks' ? row.is_check : row.has_gold === (gold === 'with'))) &&
      (!excluded || row.excluded === (excluded === 'only')) &&
      (!filter.conflicts || row.conflicts > 0) &&
      (!search || `${row.id} ${row.opening}`.toLowerCase().includes(search)),
  );
  if (order === 'import') return passing;
  const rank = ({ agreement }: ReviewSummary) =>
    agreement === null ? 2 : order === 'worst' ? agreement : -agreement;
  return passing.sort((a, b) => rank(a) - rank(b));
}
