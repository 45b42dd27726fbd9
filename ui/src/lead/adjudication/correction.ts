import type { InspectedRound, Inspection, Method } from '../../api/types';
import { columnsOf } from '../../review/columns';
import type { Uses } from '../../services/context';
import {
  answerIn,
  goldOf,
  noteIn,
  sameAnswer,
  saveRuling,
  type Answer,
  type DecisionQueue,
  type Option,
  type PendingDecision,
  type Place,
} from './decisions';

/** Gold's answer first, and then each other one that an annotator gave. */
function optionsOf({ rounds }: Inspection, clause: number): Option[] {
  const options: Option[] = [];
  for (const column of columnsOf(rounds).filter(({ isAside }) => !isAside)) {
    const answer = answerIn(column, clause);
    if (!answer) continue;
    const backing = column.isGold ? '' : column.title;
    const known = options.find((option) => sameAnswer(option, answer));
    if (known) known.backing = [known.backing, backing].filter(Boolean).join(', ');
    else options.push({ ...answer, backing, standing: column.isGold });
  }
  return options;
}

/** One clause of gold that the lead chose to decide again, whether or not it is disputed. */
export class CorrectionQueue implements DecisionQueue {
  #isOpen = true;
  readonly #gold: InspectedRound;
  readonly decision: PendingDecision;

  constructor(
    private readonly services: Uses<'backend' | 'status'>,
    private readonly settings: { method: Method },
    inspection: Inspection,
    clause: number,
  ) {
    const gold = goldOf(inspection);
    if (!gold) throw new Error('That review has no gold to correct.');
    this.#gold = gold;
    const { review, id, text, clauses } = inspection;
    const conflict = gold.conflicts.find((conflict) => conflict.clause === clause);
    const reason = noteIn(gold, clause);
    this.decision = {
      ...{ review, clause, id, text, clauses, labels: gold.labels, links: gold.links },
      options: optionsOf(inspection, clause),
      remark: conflict?.message ?? (reason && `The reason given: ${reason}`),
    };
  }

  get left(): number {
    return Number(this.#isOpen);
  }

  reload(): Promise<void> {
    return Promise.resolve();
  }

  first(wanted: (place: Place) => boolean): Promise<PendingDecision | null> {
    return Promise.resolve(this.#isOpen && wanted(this.decision) ? this.decision : null);
  }

  async rule({ clause }: PendingDecision, answer: Answer, reason: string): Promise<void> {
    const isKept = sameAnswer(answer, answerIn(this.#gold, clause));
    await this.#write(answer, reason || (isKept ? noteIn(this.#gold, clause) : ''));
    this.#isOpen = false;
  }

  /** The clause goes back to the votes, unless an earlier ruling said more than they do. */
  async takeBack({ review, clause }: PendingDecision): Promise<void> {
    const { backend, status } = this.services;
    await status.save(backend.call('reopen', { review, method: this.settings.method, clause }));
    const voted = goldOf(await backend.call('inspect', { review }));
    const [before, reason] = [answerIn(this.#gold, clause), noteIn(this.#gold, clause)];
    const isBack = voted && sameAnswer(before, answerIn(voted, clause));
    if (before && !(isBack && reason === noteIn(voted, clause))) await this.#write(before, reason);
    this.#isOpen = true;
  }

  #write(answer: Answer, reason: string): Promise<void> {
    return saveRuling(this.services, this.settings.method, this.decision, answer, reason);
  }
}
