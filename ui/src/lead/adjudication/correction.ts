import type { InspectedRound, Inspection } from '../../api/types';
import { columnsOf } from '../../review/columns';
import { answerIn, goldOf, noteIn, sameAnswer } from './decisions';
import type { Answer, DecisionQueue, Option, PendingDecision, Place, Rulings } from './decisions';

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
    private readonly rulings: Rulings,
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

  first(wanted: (place: Place) => boolean): Promise<PendingDecision | null> {
    return Promise.resolve(this.#isOpen && wanted(this.decision) ? this.decision : null);
  }

  async rule({ clause }: PendingDecision, answer: Answer, reason: string): Promise<void> {
    const isKept = sameAnswer(answer, answerIn(this.#gold, clause));
    await this.rulings.save(
      this.decision,
      answer,
      reason || (isKept ? noteIn(this.#gold, clause) : ''),
    );
    this.#isOpen = false;
  }

  /** The clause goes back to the votes, unless an earlier ruling said more than they do. */
  async takeBack({ review, clause }: PendingDecision): Promise<void> {
    await this.rulings.reopen(this.decision);
    const voted = goldOf(await this.rulings.backend.call('inspect', { review }));
    const [before, reason] = [answerIn(this.#gold, clause), noteIn(this.#gold, clause)];
    const isBack = voted && sameAnswer(before, answerIn(voted, clause));
    const isSame = isBack && reason === noteIn(voted, clause);
    if (before && !isSame) await this.rulings.save(this.decision, before, reason);
    this.#isOpen = true;
  }
}
