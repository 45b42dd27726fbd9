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
import type { TypedField } from '../shell/typed.svelte';
import type { Workspace } from '../shell/workspace.svelte';
import { NO_OFFER, NO_OFFERS, offersFor, type Moment, type Offer } from './offers';
import { mayLink } from './scheme';
import type { Sight } from './sight';
import { clauseAt, indexOfSpan, ReviewText, spanKey, type Word } from './text';

/** A link that is being drawn. */
interface Linking {
  kind: 'link';
  target: number;
  type: string;
  shortlist: Shown[];
  /** What the clause showed when the link was started. Null where it was out of view. */
  seen: Offer | null;
  /** Whether the target follows from what the keys so far could see. */
  isForeseen: boolean;
}

export type Mode =
  | { kind: 'label' }
  | Linking
  | { kind: 'split'; words: Word[]; cut: number }
  | { kind: 'write'; what: 'clause note' | 'review note' | 'reason'; field: TypedField }
  | { kind: 'compare'; round: RoundView; beside: Aligned }
  | { kind: 'answer' };

/** One open review: what is committed, what is on its way, and where the annotator is. */
export class DeskState {
  readonly workspace: Workspace;
  readonly text: ReviewText;
  view: Desk;
  scheme: Scheme;
  focus = $state(0);
  mode = $state.raw<Mode>({ kind: 'label' });
  offers = $state.raw(NO_OFFERS);
  /** Null until the review has been painted. */
  onScreen = $state.raw<Sight | null>(null);
  /** Edits that are sent, and not yet committed. */
  pending = $state.raw<Edit[]>([]);
  /** Set by a finish that met breaches. Until then a draft's breaches are only unfinished work. */
  checking = $state(false);
  /** What is doubted in this review, where it was opened from the second-look list. */
  looks = $state.raw<SecondLook[]>([]);

  /** The committed state of the round that can be edited. */
  readonly round: RoundView;

  /** The `spanKey` of each clause that had a label, in any round, when the review was opened. */
  readonly labelledBefore: string[];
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
    this.labelledBefore = view.rounds.flatMap(({ clauses, labels }) =>
      clauses.filter((_, index) => labels[index] !== null).map(spanKey),
    );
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

  /** Whether this is a round that the lead did not ask for, which its first decision would begin. */
  get isRoundUnbegun(): boolean {
    return this.round.status === null && this.round.number > this.view.brief.round;
  }

  /** Whether a clause could have a link, and it is yet to be decided whether it has. */
  isLinkOpen(index = this.focus): boolean {
    const { status, labels, links, refused } = this.round;
    const label = labels[index];
    if (status === 'finished' || label == null || refused[index]) return false;
    return mayLink(this.scheme, label, null) && !links.some(({ source }) => source === index);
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

  /** What was on screen when the key went down, if that was this round. */
  sight({ sight }: Moment): Sight | null {
    return sight?.review === this.view.review && sight.round === this.round.number ? sight : null;
  }

  /** Whether a clause was in view when the key went down. */
  saw(moment: Moment, index = this.focus): boolean {
    return this.sight(moment)?.offers.has(spanKey(this.span(index))) ?? false;
  }

  /** What a clause was showing when the key went down. */
  seen(moment: Moment, index = this.focus): Offer {
    const offer = this.sight(moment)?.offers.get(spanKey(this.span(index))) ?? NO_OFFER;
    // A key ahead of this one may have turned the link down.
    return this.round.refused[index] ? { ...offer, link: null } : offer;
  }

  /** For a key that could not see what it would act on. A new mode scrolls the focus into view. */
  ignoreKey(): void {
    this.mode = { kind: 'label' };
    this.workspace.status.say('Ignored a key, since what it acts on was not on screen.');
  }

  moveTo(index: number): void {
    const { clauses } = this.shownRound;
    this.focus = Math.max(0, Math.min(index, clauses.length - 1));
    this.#layOffers();
    const clause = clauses[this.focus];
    if (clause) this.workspace.bookmarker.send({ review: this.view.review, clause });
  }

  /**
   * Commits one decision. The focus stays on its text, and the caller moves it on. A move in
   * `moveOn` is drawn together with the decision, which in a long review saves a frame.
   */
  async commit(edits: Edit[], moment: Moment, moveOn?: () => void): Promise<void> {
    const active_ms = Math.max(0, moment.activeMs - this.#lastDecisionMs);
    this.pending = edits;
    try {
      const args = { review: this.view.review, round: this.round.number, edits, active_ms };
      const view = await this.workspace.status.save(this.workspace.backend.call('edit', args));
      this.#lastDecisionMs += active_ms;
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

  /** Shows a blank round after the last. Nothing is stored until its first decision. */
  async showNextRound(): Promise<void> {
    this.adopt(await this.workspace.backend.call('next_round', { review: this.view.review }));
  }

  /** Takes what is stored. A round that now holds nothing stays, or keys would change the one before. */
  async follow(view: Desk): Promise<void> {
    const { number, status } = lastRound(view);
    if (number < this.round.number && status === 'finished') await this.showNextRound();
    else this.adopt(view);
  }

  async reload(): Promise<void> {
    await this.follow(
      await this.workspace.backend.call('open_review', { review: this.view.review }),
    );
  }

  /** Lets the focused clause follow the latest suggestions too. Only the annotator's act may. */
  thaw(): void {
    this.offers = offersFor(this.round, this.#suggestions());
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
    this.offers = offersFor(this.round, this.#suggestions(), held);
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
