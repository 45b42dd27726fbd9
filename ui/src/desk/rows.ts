import type { Answer, Link, Note, SecondLook, Shown } from '../api/types';
import type { DrawnLink } from '../review/scheme';
import { bestOverlap, spanKey } from '../review/text';
import { unsavedNote } from './notes';
import { NO_OFFER, type Offer } from './offers';
import type { DeskState } from './state.svelte';

/** All that is drawn for one clause, apart from its text. */
export interface Row {
  label: string | null;
  labelPending: boolean;
  suggestion: Shown | null;
  doubt: Offer['doubt'];
  runnerUp: Shown | null;
  /** A correction has changed the suggested label, or the proposed link. */
  labelRevised: boolean;
  linkRevised: boolean;
  /** The places in it, or after it, where the splitter was unsure. */
  doubtfulCuts: number[];
  /** The suggestion is not the last round's label. */
  disputed: boolean;
  look: SecondLook | null;
  link: DrawnLink | null;
  lastLabel: string | null;
  lastLink: Link | null;
  labelChanged: boolean;
  linkChanged: boolean;
  /** The round beside it has no clause with these edges. */
  cutChanged: boolean;
  note: Note | null;
  /** A note that was typed, and left without saving it. */
  unsavedNote: string;
  answers: Answer[];
  problems: string[];
}

export const BLANK: Row = {
  label: null,
  labelPending: false,
  suggestion: null,
  doubt: null,
  runnerUp: null,
  labelRevised: false,
  linkRevised: false,
  doubtfulCuts: [],
  disputed: false,
  look: null,
  link: null,
  lastLabel: null,
  lastLink: null,
  labelChanged: false,
  linkChanged: false,
  cutChanged: false,
  note: null,
  unsavedNote: '',
  answers: [],
  problems: [],
};

/** Whether it has something under its text, which must be drawn even far out of view. */
export function addsHeight(row: Row): boolean {
  const { note, unsavedNote, look, problems, answers, cutChanged } = row;
  return (
    cutChanged ||
    note !== null ||
    look !== null ||
    unsavedNote.length + problems.length + answers.length > 0
  );
}

/** The committed round, with the pending edits and the offers laid over it. */
export function rowsOf(desk: DeskState): Row[] {
  const { shownRound: round, beside, mode } = desk;
  const comparing = mode.kind === 'compare';
  const indexes = new Map(round.clauses.map((span, index) => [spanKey(span), index]));
  const other = desk.view.rounds.find(({ number }) => number === beside?.number);
  const cutsBeside = other && new Set(other.clauses.map(spanKey));

  const rows = round.clauses.map((span, source): Row => {
    const offer = comparing ? NO_OFFER : (desk.offers.get(spanKey(span)) ?? NO_OFFER);
    const target = offer.link?.target && indexes.get(spanKey(offer.link.target));
    const { value: type = '', confidence } = offer.link ?? {};
    const lastLabel = beside?.labels[source] ?? null;
    const revised = desk.changes.get(spanKey(span));
    const isUnjudged = !comparing && round.labels[source] === null && lastLabel === null;
    return {
      ...BLANK,
      label: round.labels[source] ?? null,
      suggestion: offer.label,
      doubt: offer.doubt,
      runnerUp: offer.runnerUp,
      labelRevised: offer.label !== null && revised?.label === true,
      linkRevised: (offer.label ?? offer.link) !== null && revised?.link === true,
      doubtfulCuts: isUnjudged ? (desk.doubtfulCuts.get(spanKey(span)) ?? []) : [],
      cutChanged: cutsBeside !== undefined && !cutsBeside.has(spanKey(span)),
      disputed: offer.label !== null && lastLabel !== null && offer.label.value !== lastLabel,
      look: comparing ? null : desk.lookAt(source),
      link: target === undefined ? null : { source, target, type, confidence, state: 'proposed' },
      lastLabel,
      unsavedNote: unsavedNote(desk, source),
      answers: [],
      problems: [],
    };
  });
  const change = (index: number | null | undefined, fields: Partial<Row>) => {
    const row = rows[index ?? -1];
    if (row) Object.assign(row, fields);
  };

  for (const link of round.links) change(link.source, { link: { ...link, state: 'saved' } });
  for (const link of beside?.links ?? []) change(link.source, { lastLink: link });
  for (const note of round.notes) change(note.clause, { note });
  for (const answer of desk.view.brief.answers) {
    if (answer.clause) rows[bestOverlap(answer.clause, round.clauses)]?.answers.push(answer);
  }
  const breaches = desk.checking || round.status === 'finished' ? round.breaches : [];
  for (const { clause, message } of [...round.conflicts, ...breaches]) {
    rows[clause ?? -1]?.problems.push(message);
  }

  for (const edit of desk.pending) {
    if (edit.edit === 'label') {
      change(indexes.get(spanKey(edit.clause)), { label: edit.label, labelPending: true });
    } else if (edit.edit === 'link') {
      const source = indexes.get(spanKey(edit.source)) ?? -1;
      const target = edit.to ? indexes.get(spanKey(edit.to.target)) : undefined;
      const to = edit.to && target !== undefined ? { target, type: edit.to.type } : null;
      change(source, { link: to && { source, ...to, state: 'pending' } });
    }
  }

  if (beside) {
    for (const [index, row] of rows.entries()) {
      const link = row.link?.state === 'proposed' ? null : row.link;
      // A link that is missing from a draft may be yet to come.
      const isDecided =
        link !== null ||
        comparing ||
        !desk.mayLink(row.label, null) ||
        round.status === 'finished' ||
        round.refused[index] === true;
      row.labelChanged = (row.label !== null || comparing) && row.label !== row.lastLabel;
      row.linkChanged =
        isDecided && (link?.target !== row.lastLink?.target || link?.type !== row.lastLink?.type);
    }
  }

  if (mode.kind === 'link') {
    const { target, type } = mode;
    for (const source of desk.run.filter((index) => index !== target)) {
      change(source, { link: { source, target, type, state: 'aiming' } });
    }
  }
  return rows;
}
