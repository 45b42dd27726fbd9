import type { Doubt, Method } from '../../api/types';
import { confidence } from '../../parts/wording';
import type { Uses } from '../../services/context';
import { relabel } from './answers';
import {
  answerIn,
  goldOf,
  noteIn,
  sameAnswer,
  samePlace,
  saveRuling,
  type Answer,
  type DecisionQueue,
  type PendingDecision,
  type Place,
} from './decisions';

/** The gold labels that a model doubts, as one run of the check found them. */
export class DoubtQueue implements DecisionQueue {
  #open = $state.raw<Doubt[]>([]);
  /** What a ruling replaced, where that was not the votes' doing. */
  readonly #replaced = new WeakMap<PendingDecision, { answer: Answer; reason: string }>();
  readonly #found: Doubt[];

  constructor(
    private readonly services: Uses<'backend' | 'status' | 'project'>,
    private readonly settings: { method: Method },
    found: Doubt[],
  ) {
    this.#found = this.#open = found;
  }

  get left(): number {
    return this.#open.length;
  }

  /** Each review is read when its turn comes. */
  reload(): Promise<void> {
    return Promise.resolve();
  }

  async first(wanted: (place: Place) => boolean): Promise<PendingDecision | null> {
    for (const doubt of this.#open.filter(wanted)) {
      const decision = await this.#decisionOf(doubt);
      if (decision) return decision;
      this.#close(doubt);
    }
    return null;
  }

  async rule(decision: PendingDecision, answer: Answer, reason: string): Promise<void> {
    const replaced = this.#replaced.get(decision);
    const isKept = sameAnswer(answer, replaced?.answer ?? null);
    // Writing it again would only erase the reason for it.
    if (!isKept || reason) await this.#write(decision, answer, reason);
    this.#close(decision);
  }

  async takeBack(decision: PendingDecision): Promise<void> {
    const { backend, status } = this.services;
    const { review, clause } = decision;
    const replaced = this.#replaced.get(decision);
    if (replaced) await this.#write(decision, replaced.answer, replaced.reason);
    else
      await status.save(backend.call('reopen', { review, method: this.settings.method, clause }));
    const open = [...this.#open, ...this.#found.filter((doubt) => samePlace(doubt, decision))];
    this.#open = open.sort((a, b) => b.margin - a.margin);
  }

  #write(decision: PendingDecision, answer: Answer, reason: string): Promise<void> {
    return saveRuling(this.services, this.settings.method, decision, answer, reason);
  }

  #close(place: Place): void {
    this.#open = this.#open.filter((doubt) => !samePlace(doubt, place));
  }

  /** Null where the label that was doubted has gone since the check. */
  async #decisionOf(doubt: Doubt): Promise<PendingDecision | null> {
    const { backend, project } = this.services;
    const { review, clause } = doubt;
    const { id, text, clauses, excluded, rounds } = await backend.call('inspect', { review });
    const gold = goldOf({ rounds });
    const answer = gold && answerIn(gold, clause);
    if (!gold || excluded || answer?.label !== doubt.gold) return null;

    const { labels, links } = gold;
    const suggested = relabel(project.scheme, { clause, labels, links }, answer, doubt.suggested);
    const margin = confidence(doubt.margin).replace('%', ' points');
    const options = [
      { ...answer, standing: true, backing: 'Keep gold' },
      { ...suggested, standing: false, backing: `Take the model’s label, likelier by ${margin}` },
    ];
    const reason = noteIn(gold, clause);
    const remark = doubt.ruled ? `This label is your own ruling. ${reason}` : undefined;
    const decision = { review, clause, id, text, clauses, labels, links, options, remark };
    if (doubt.ruled) this.#replaced.set(decision, { answer, reason });
    return decision;
  }
}
