import type { Backend } from '../../api/backend';
import type {
  DisputeLink,
  InspectedRound,
  Inspection,
  Link,
  Method,
  Ruling,
  Span,
} from '../../api/types';
import type { Status } from '../../services/status.svelte';

/** One of a review's own clauses. */
export interface Place {
  review: string;
  clause: number;
}

export function samePlace(one: Place, other: Place): boolean {
  return one.review === other.review && one.clause === other.clause;
}

/** A label and a link, which are decided together. */
export interface Answer {
  label: string;
  link: DisputeLink | null;
}

export function sameAnswer(one: Answer | null, other: Answer | null): boolean {
  const [a, b] = [one?.link, other?.link];
  return one?.label === other?.label && a?.target === b?.target && a?.type === b?.type;
}

/** Null where the clause has no label. */
export function answerIn(
  { labels, links }: Pick<PendingDecision, 'labels' | 'links'>,
  clause: number,
): Answer | null {
  const [label, link] = [labels[clause], links.find(({ source }) => source === clause)];
  return label ? { label, link: link ? { target: link.target, type: link.type } : null } : null;
}

export interface Option extends Answer {
  /** The annotators or the model that gave it. */
  backing: string;
  probability?: number;
  /** Gold has it unless the lead rules otherwise. */
  standing: boolean;
}

/** A clause that is up for a decision, in its review. It is never changed once made. */
export interface PendingDecision extends Place {
  id: string;
  text: string;
  clauses: Span[];
  /** Gold, as things stand. */
  labels: (string | null)[];
  links: Link[];
  options: Option[];
  remark?: string;
}

/** A list of clauses to decide, the most doubtful first. */
export interface DecisionQueue {
  /** How many are undecided. */
  readonly left: number;
  /** Forgets whatever may be out of date. */
  reload?(): Promise<void>;
  first(wanted: (place: Place) => boolean): Promise<PendingDecision | null>;
  rule(decision: PendingDecision, answer: Answer, reason: string): Promise<void>;
  takeBack(decision: PendingDecision): Promise<void>;
}

function rulingOf(clause: number, { label, link }: Answer): Ruling {
  return { clause, label, link: link && [link.target, link.type] };
}

/** The calls about one clause of gold. Writes use the method that `settings` has at the time. */
export class Rulings {
  constructor(
    readonly backend: Backend,
    private readonly status: Status,
    readonly settings: { method: Method; anonymous: boolean },
  ) {}

  check(gold: Pick<PendingDecision, 'clause' | 'clauses' | 'labels' | 'links'>, answer: Answer) {
    const { clause, clauses, labels, links } = gold;
    const ruling = rulingOf(clause, answer);
    return this.backend.call('check_ruling', { clauses, labels, links, ruling });
  }

  save({ review, clause }: Place, answer: Answer, reason: string): Promise<null> {
    const [{ method }, ruling] = [this.settings, rulingOf(clause, answer)];
    return this.status.save(this.backend.call('rule', { review, method, ruling, reason }));
  }

  reopen({ review, clause }: Place): Promise<null> {
    const { method } = this.settings;
    return this.status.save(this.backend.call('reopen', { review, method, clause }));
  }
}

export function goldOf({ rounds }: Pick<Inspection, 'rounds'>): InspectedRound | undefined {
  return rounds.findLast(({ kind, excluded }) => kind === 'gold' && !excluded);
}

/** The reason for a clause's ruling, or with null the review's explanation. */
export function noteIn({ notes }: InspectedRound, clause: number | null): string {
  return notes.find((note) => note.clause === clause)?.text ?? '';
}
