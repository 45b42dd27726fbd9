import type { InspectedRound, Inspection, Method } from '../../api/types';
import type { Workspace } from '../../shell/workspace.svelte';
import { columnsOf } from '../reviews/columns';
import { answerIn, goldOf, noteIn, sameAnswer, saveRuling } from './docket';
import type { Answer, Docket, Matter, Option, Place } from './docket';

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
export class CorrectionDocket implements Docket {
  #isOpen = true;
  readonly #workspace: Workspace;
  readonly #terms: { method: Method };
  readonly #gold: InspectedRound;
  readonly matter: Matter;

  constructor(
    workspace: Workspace,
    terms: { method: Method },
    inspection: Inspection,
    clause: number,
  ) {
    const gold = goldOf(inspection);
    if (!gold) throw new Error('That review has no gold to correct.');
    [this.#workspace, this.#terms, this.#gold] = [workspace, terms, gold];
    const { review, id, text, clauses } = inspection;
    const conflict = gold.conflicts.find((conflict) => conflict.clause === clause);
    const reason = noteIn(gold, clause);
    this.matter = {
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

  first(wanted: (place: Place) => boolean): Promise<Matter | null> {
    return Promise.resolve(this.#isOpen && wanted(this.matter) ? this.matter : null);
  }

  async rule({ clause }: Matter, answer: Answer, reason: string): Promise<void> {
    const isKept = sameAnswer(answer, answerIn(this.#gold, clause));
    await this.#write(answer, reason || (isKept ? noteIn(this.#gold, clause) : ''));
    this.#isOpen = false;
  }

  /** The clause goes back to the votes, unless an earlier ruling said more than they do. */
  async takeBack({ review, clause }: Matter): Promise<void> {
    const { backend, status } = this.#workspace;
    await status.save(backend.call('reopen', { review, method: this.#terms.method, clause }));
    const voted = goldOf(await backend.call('inspect', { review }));
    const [before, reason] = [answerIn(this.#gold, clause), noteIn(this.#gold, clause)];
    const isBack = voted && sameAnswer(before, answerIn(voted, clause));
    if (before && !(isBack && reason === noteIn(voted, clause))) await this.#write(before, reason);
    this.#isOpen = true;
  }

  #write(answer: Answer, reason: string): Promise<void> {
    return saveRuling(this.#workspace, this.#terms.method, this.matter, answer, reason);
  }
}
