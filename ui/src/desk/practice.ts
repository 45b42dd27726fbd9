import type { Practice, RoundView } from '../api/types';
import { bestOverlap } from '../review/text';
import type { DeskState } from './state.svelte';

export function showAnswer(desk: DeskState): void {
  if (desk.view.brief.practice_answer) desk.mode = { kind: 'answer' };
  else desk.status.show('Only a finished practice review has an answer to show.');
}

/** The annotator's round on gold's clauses, which may be cut differently, and how it did. */
export function marked(round: RoundView, gold: Practice) {
  const own = gold.clauses.map((clause) => bestOverlap(clause, round.clauses));
  const labels = own.map((index) => round.labels[index] ?? null);
  const links = own.flatMap((index, source) => {
    const link = round.links.find((link) => link.source === index);
    const span = link && round.clauses[link.target];
    const target = span ? bestOverlap(span, gold.clauses) : -1;
    return link && target >= 0 && target !== source ? [{ ...link, source, target }] : [];
  });
  const isDrawn = ({ source, target, type }: (typeof links)[number]) =>
    links.some((link) => link.source === source && link.target === target && link.type === type);
  return {
    labels,
    links,
    rightLabels: labels.filter((label, index) => label === gold.labels[index]).length,
    rightLinks: gold.links.filter(isDrawn).length,
  };
}
