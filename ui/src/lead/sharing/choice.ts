import type { Plan, Sampling } from '../../api/types';

/** Which reviews to share out, as the form holds it. */
export interface Choice extends Sampling {
  /** As pasted. */
  ids: string;
  id_field: string | null;
  only_new: boolean;
}

export function anyReview(): Choice {
  const filter = { conditions: [], min_words: null, max_words: null };
  return { ...filter, strata: [], equal: false, ids: '', id_field: null, only_new: false };
}

/** A line each, or on one line with commas between. */
function listedIds(text: string): string[] {
  const ids = text.trim().split(text.trim().includes('\n') ? '\n' : ',');
  return ids.map((id) => id.trim()).filter((id) => id !== '');
}

export function asPlanned({ ids, id_field, only_new, ...sampling }: Choice) {
  const listed = listedIds(ids);
  return {
    sampling: { ...sampling, equal: sampling.equal && sampling.strata.length > 0 },
    ids: listed.length > 0 ? listed : null,
    id_field,
    only_new,
  } satisfies Partial<Plan>;
}

export function isFiltered({ conditions, min_words, max_words }: Choice): boolean {
  return conditions.length > 0 || min_words !== null || max_words !== null;
}

/** What the folded form says of itself. */
export function describeChoice(choice: Choice): string {
  const parts = [
    listedIds(choice.ids).length > 0 && 'from a list',
    isFiltered(choice) && 'filtered',
    choice.strata.length > 0 && `stratified by ${choice.strata.join(' and ')}`,
    choice.only_new && 'new ones only',
  ].filter((part) => part !== false);
  return parts.length > 0 ? `Reviews: ${parts.join(', ')}` : 'Filter, stratify or list the reviews';
}
