import { failureOf } from '../api/backend';
import type {
  Aligned,
  Desk,
  Edit,
  RoundView,
  Scheme,
  SecondLook,
  Shown,
  Span,
  Suggestions,
} from '../api/types';
import type { Workspace } from '../shell/workspace.svelte';
import { NO_OFFER, NO_OFFERS, offersFor, type Moment, type Offer } from './offers';
import { clauseAt, indexOfSpan, ReviewText, spanKey, type Word } from './text';

export type Mode =
  | { kind: 'label' }
  | { kind: 'link'; target: number; type: string; shortlist: Shown[] }
  | { kind: 'split'; words: Word[]; cut: number }
  | { kind: 'write'; what: 'clause note' | 'review note' | 'reason' }
  | { kind: 'compare'; round: RoundView; beside: Aligned }
  | { kind: 'answer' };

interface Terms {
  round?: number;
  moveOn?: () => void;
}

/** One open review: what is committed, what is on its way, and where the annotator is. */
export class DeskState {
  readonly workspace: Workspace;
  readonly text: ReviewText;
  view: Desk;
  scheme: Scheme;
  focus = $state(0);
  mode = $state.raw<Mode>({ kind: 'label' });
  /** The note or reason being written. */
  readonly draft = $state({ text: '' });
  offers = $state.raw(NO_OFFERS);
  /** Edits that are sent, and not yet committed. */
  pending = $state.raw<Edit[]>([]);
  /** Set by a finish that met breaches. Until then a draft's breaches are only unfinished work. */
  checking = $state(false);
  /** What is doubted in this review, where it was opened from the second-look list. */
  looks = $state.raw<SecondLook[]>([]);

  /** The committed state of the round that can be edited. */
  readonly round: RoundView;

  /** The clauses that were given no link on purpose, by `spanKey`. */
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- the screen reads `offers`
  readonly declined = new Set<string>();
  #lastEdits: Edit[] = [];
  #lastDecisionMs: number;
  #generation = 0;
  #fetching = false;
  #newerSuggestions = false;

  constructor(workspace: Workspace, scheme: Scheme, view: Desk, point?: number) {
    this.workspace = workspace;
    this.scheme = $state.raw(scheme);
    this.view = $state.raw(view);
    this.round = $derived(lastRound(this.view));
    this.text = new ReviewText(view.text);
    this.#lastDecisionMs = workspace.clock.touch();
    const { clauses, labels } = lastRound(view);
    this.moveTo(point === undefined ? labels.indexOf(null) : clauseAt(clauses, point));
    // Their notice may have overtaken the review itself.
    if (view.suggestions.pending) void this.fetchSuggestions();
  }

  /** The round on screen, which is an older one only while comparing. */
  get shownRound(): RoundView {
    return this.mode.kind === 'compare' ? this.mode.round : this.round;
  }

  get beside(): Aligned | null {
    return this.mode.kind === 'compare' ? this.mode.beside : this.view.last_round;
  }

  get clause(): Span {
    return this.span(this.focus);
  }

  get link() {
    return this.round.links.find((link) => link.source === this.focus);
  }

  /** Whether the annotator's last decision was to start this round, which is still empty. */
  get hasOnlyStarted(): boolean {
    return this.#lastEdits[0]?.edit === 'start';
  }

  lookAt(index: number): SecondLook | null {
    return this.looks.find(({ clause }) => this.indexOf(clause) === index) ?? null;
  }

  span(index: number): Span {
    const span = this.shownRound.clauses[index];
    if (!span) throw new Error(`This review has no clause ${index + 1}.`);
    return span;
  }

  indexOf(span: Span | undefined): number {
    return indexOfSpan(this.round.clauses, span);
  }

  offer(index = this.focus): Offer {
    const span = this.round.clauses[index];
    return (span && this.offers.get(spanKey(span))) ?? NO_OFFER;
  }

  /** What a clause was offering when the key went down. */
  seen(moment: Moment, index = this.focus): Offer {
    if (moment.review !== this.view.review) return NO_OFFER;
    const key = spanKey(this.span(index));
    const offer = moment.offers.get(key) ?? NO_OFFER;
    // A key ahead of this one may have turned the link down.
    return this.declined.has(key) ? { ...offer, link: null } : offer;
  }

  moveTo(index: number): void {
    const { clauses } = this.shownRound;
    this.focus = Math.max(0, Math.min(index, clauses.length - 1));
    this.#layOffers();
    const clause = clauses[this.focus];
    if (clause) this.workspace.bookmarker.mark({ review: this.view.review, clause });
  }

  /**
   * Commits one decision. The focus stays on its text, and the caller moves it on. A move in
   * `moveOn` is drawn together with the decision, which in a long review saves a frame.
   */
  async commit(
    edits: Edit[],
    moment: Moment,
    { round = this.round.number, moveOn }: Terms = {},
  ): Promise<void> {
    const active_ms = Math.max(0, moment.activeMs - this.#lastDecisionMs);
    this.pending = edits;
    try {
      const args = { review: this.view.review, round, edits, active_ms };
      const view = await this.workspace.status.save(this.workspace.backend.call('edit', args));
      this.#lastDecisionMs += active_ms;
      this.#lastEdits = edits;
      for (const edit of edits) {
        if (edit.edit === 'label') this.declined.delete(spanKey(edit.clause));
        if (edit.edit === 'start') this.declined.clear();
      }
      this.adopt(view);
      moveOn?.();
    } finally {
      this.pending = [];
    }
  }

  /** Takes a newer state of the same review. */
  adopt(view: Desk): void {
    const point = this.shownRound.clauses[this.focus]?.start ?? 0;
    const [before, after] = [this.round, lastRound(view)];
    const labelBefore = before.labels[this.focus];
    this.#generation++;
    this.view = view;
    if (after.number !== before.number || after.status === 'finished') this.checking = false;
    if (after.clauses.length !== before.clauses.length) this.mode = { kind: 'label' };
    this.focus = clauseAt(this.shownRound.clauses, point);
    // A link that was proposed for another label is not worth holding.
    if (after.number !== before.number || after.labels[this.focus] !== labelBefore) this.thaw();
    else this.#layOffers();
  }

  /** Notes that these clauses are to have no link, so that none is proposed again. */
  decline(indexes = [this.focus]): void {
    for (const index of indexes) this.declined.add(spanKey(this.span(index)));
    this.#layOffers();
  }

  /** After an undo, the focused clause's link is an open question again. */
  reconsider(): void {
    this.#lastEdits = [];
    this.declined.delete(spanKey(this.clause));
    this.thaw();
  }

  async reload(): Promise<void> {
    this.adopt(await this.workspace.backend.call('open_review', { review: this.view.review }));
  }

  /** Lets the focused clause follow the latest suggestions too. Only the annotator's act may. */
  thaw(): void {
    this.offers = offersFor(this.round, this.#suggestions(), this.declined);
  }

  /** Runs beside the queue, since no key waits for a model. */
  async fetchSuggestions(): Promise<void> {
    this.#newerSuggestions = true;
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      while (this.#newerSuggestions) {
        this.#newerSuggestions = false;
        const generation = this.#generation;
        const { review } = this.view;
        const suggestions = await this.workspace.backend.call('suggestions', { review });
        // An edit on its way would bring suggestions of unknown age over these.
        if (this.pending.length > 0) await this.workspace.queue.settled();
        if (generation === this.#generation) {
          this.view = { ...this.view, suggestions };
          this.#layOffers();
        } else {
          this.#newerSuggestions = true;
        }
      }
    } catch (thrown) {
      if (this.workspace.desk === this) this.workspace.status.say(failureOf(thrown).message);
    } finally {
      this.#fetching = false;
    }
  }

  #layOffers(): void {
    const clause = this.round.clauses[this.focus];
    const held = clause && { key: spanKey(clause), offer: this.offer() };
    this.offers = offersFor(this.round, this.#suggestions(), this.declined, held);
  }

  /** A doubted clause offers what the model says without seeing the label that it doubts. */
  #suggestions(): Suggestions {
    const { suggestions } = this.view;
    if (this.looks.length === 0) return suggestions;
    const clauses = suggestions.clauses.map((entry): (typeof suggestions.clauses)[number] => {
      const label = this.lookAt(this.indexOf(entry.clause))?.shown;
      return label ? { ...entry, label, sureness: 'likely' } : entry;
    });
    return { ...suggestions, clauses };
  }
}

function lastRound(view: Desk): RoundView {
  const round = view.rounds.at(-1);
  if (!round) throw new Error(`Review ${view.id} came without a round.`);
  return round;
}
