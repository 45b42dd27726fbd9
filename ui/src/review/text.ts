import type { Span } from '../api/types';

/** A review's text, indexed by code points as spans are. JavaScript's strings count UTF-16 units. */
export class ReviewText {
  readonly #points: string[];

  constructor(text: string) {
    this.#points = Array.from(text);
  }

  get length(): number {
    return this.#points.length;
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

  /** The words of a span, each with the marks that cling to it. A cut can go between any two. */
  words(span: Span): Span[] {
    const words: Span[] = [];
    let [start, before] = [span.start, ''];
    for (const { segment } of new Intl.Segmenter().segment(this.slice(span.start, span.end))) {
      const [end, last] = [start + Array.from(segment).length, words.at(-1)];
      if (segment.trim() === '') before += segment;
      else if (last && !startsWord(before, segment)) [last.end, before] = [end, before + segment];
      else {
        words.push({ start, end });
        before = segment;
      }
      start = end;
    }
    return words;
  }

  /** The words of a span and its marks, each on its own. */
  tokens(span: Span): Span[] {
    const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
    return this.words(span).flatMap((word) => {
      let end = word.start;
      return Array.from(segmenter.segment(this.slice(word.start, word.end)), ({ segment }) => ({
        start: end,
        end: (end += Array.from(segment).length),
      }));
    });
  }

  /**
   * Each clause's line, which runs `from` and `to` further where words are left out. Those go with
   * the clause that their sentence has. `after` is the line breaks that follow.
   */
  spread(clauses: Span[]): Line[] {
    let from = this.#points.slice(0, clauses[0]?.start).lastIndexOf('\n') + 1;
    return clauses.map(({ start, end }, index) => {
      const next = clauses[index + 1]?.start ?? this.length;
      const gap = this.slice(end, next);
      const parting = /^[^]*\n/u.exec(gap) ?? /^[^]*[.!?]\s+/u.exec(gap) ?? /^\S*\s*/u.exec(gap);
      const own = index === clauses.length - 1 ? gap : (parting?.[0] ?? '');
      const after = /\n\s*$/u.exec(own)?.[0] ?? '';
      const line = { from, start, end, after, to: end + Array.from(own).length - after.length };
      from = line.to + after.length;
      return line;
    });
  }
}

export interface Line extends Span {
  from: number;
  to: number;
  after: string;
}

const UNSPACED = /^[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;

function startsWord(before: string, next: string): boolean {
  if (/\s$/u.test(before) || UNSPACED.test(next)) return true;
  // Reviews often lack a space, as in "great.Staff" and "greatStaff".
  if (/\p{Ll}$/u.test(before) && /^\p{Lu}/u.test(next)) return true;
  const endsInMark = /[\p{L}\p{N}].*[^\p{L}\p{N}\p{M}'’]$/u.test(before);
  return endsInMark && /^[\p{L}\p{N}]/u.test(next);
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
