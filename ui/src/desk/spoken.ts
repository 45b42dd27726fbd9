// What a screen reader is told as the focus moves.

import { confidence } from '../parts/wording';
import { labelName, linkTypeName } from '../review/scheme';
import type { Row } from './rows';
import type { DeskState } from './state.svelte';

function describe(desk: DeskState, index: number, row: Row | undefined): string {
  const span = desk.shownRound.clauses[index];
  if (!row || !span) return '';
  const name = (id: string) => labelName(desk.scheme, id);
  const { label, suggestion, runnerUp, lastLabel, link, doubt } = row;
  return [
    `Clause ${index + 1}: ${desk.text.slice(span.start, span.end)}`,
    label && name(label),
    suggestion && `Suggested: ${name(suggestion.value)}, ${confidence(suggestion.confidence)}`,
    runnerUp && `Or: ${name(runnerUp.value)}`,
    lastLabel && `Before: ${name(lastLabel)}`,
    link?.state === 'proposed' && 'Proposed link',
    link && `${linkTypeName(desk.scheme, link.type)}, clause ${link.target + 1}`,
    doubt && `The ${doubt} is in doubt`,
    row.doubtfulCuts.length > 0 && 'A cut is in doubt',
    (row.labelRevised || row.linkRevised) && 'Changed by your correction',
    row.cutChanged && 'Cut differently',
    ...row.problems,
  ]
    .filter(Boolean)
    .join('. ');
}

/** It reads the `passed` clauses too, since the next key may take them. */
export function announcementOf(desk: DeskState, rows: Row[], passed: number[]): string {
  const { mode, run } = desk;
  const tell = (index: number) => describe(desk, index, rows[index]);
  if (mode.kind === 'link') return `${linkTypeName(desk.scheme, mode.type)}. ${tell(mode.target)}`;
  if (mode.kind === 'cut') {
    const word = mode.words[mode[mode.edge]];
    const text = word ? desk.text.slice(word.start, word.end) : '';
    return `Clause ${mode.clause + 1} ${mode.edge}s with ${text}`;
  }
  const selected = run.length > 1 ? [`${run.length} clauses are selected`] : [];
  return [...passed.map(tell), ...selected, tell(desk.focus)].join('. ');
}
