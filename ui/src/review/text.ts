import type { Span } from '../api/types';

/** A review's text, indexed by code points as spans are. JavaScript's strings count UTF-16 units. */
export class ReviewText {
  readonly #points: string[];

  constructor(text: string) {
    this.#points = Array.from(text);
  }

  slice(start: number, end?: number): string {
    return this.#points.slice(start, end).join('');
  }

  /** Each clause's text, and the gap between it and the next. */
  lines(clauses: Span[]) {
    return clauses.map(({ start, end }, index) => ({
      start,
      text: this.slice(start, end),
      gap: this.slice(end, clauses[index + 1]?.start),
    }));
  }

  /** The clause in pieces. It can be split before any but the first. */
  words(clause: Span): Word[] {
    const words: Word[] = [];
    let start = clause.start;
    for (const { segment } of new Intl.Segmenter().segment(this.slice(clause.start, clause.end))) {
      const last = words.at(-1);
      if (last && !startsWord(last.text, segment)) last.text += segment;
      else words.push({ start, text: segment });
      start += Array.from(segment).length;
    }
    return words;
  }
}

export interface Word {
  start: number;
  text: string;
}

const UNSPACED = /^[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;

function startsWord(before: string, next: string): boolean {
  if (/^\s/u.test(next) || before.trim() === '') return false;
  if (/\s$/u.test(before) || UNSPACED.test(next)) return true;
  // Reviews often lack a space, as in "great.Staff" and "greatStaff".
  if (/\p{Ll}$/u.test(before) && /^\p{Lu}/u.test(next)) return true;
  const endsInMark = /[\p{L}\p{N}].*[^\p{L}\p{N}\p{M}'’]$/u.test(before);
  return endsInMark && /^[\p{L}\p{N}]/u.test(next);
}

const CONJUNCTION = /^(and|but|because|so|although|though|which|while|however)\b/i;

/** Where a split most likely belongs: after punctuation or before a conjunction, near the middle. */
export function likeliestCut(words: Word[]): number {
  const cost = (index: number) => {
    const afterMark = /[,;:.!?–—]\s*$/u.test(words[index - 1]?.text ?? '');
    const isJoint = afterMark || CONJUNCTION.test(words[index]?.text ?? '');
    return Math.abs(index - words.length / 2) + (isJoint ? 0 : words.length);
  };
  let best = 1;
  for (let index = 2; index < words.length; index++) if (cost(index) < cost(best)) best = index;
  return best;
}

export function spanKey(span: Span): string {
  return `${span.start}-${span.end}`;
}

/** -1 where no clause is that span. */
export function indexOfSpan(clauses: Span[], span: Span | undefined): number {
  return clauses.findIndex(({ start, end }) => start === span?.start && end === span.end);
}

/** The first clause that shares the most text with a span; -1 where none shares any. */
export function bestOverlap({ start, end }: Span, clauses: Span[]): number {
  const shared = clauses.map((clause) => Math.min(end, clause.end) - Math.max(start, clause.start));
  return shared.indexOf(Math.max(1, ...shared));
}

/** The clause that holds a code point, else the next one, else the last. */
export function clauseAt(clauses: Span[], point: number): number {
  const index = clauses.findIndex((clause) => clause.end > point);
  return index >= 0 ? index : Math.max(0, clauses.length - 1);
}
