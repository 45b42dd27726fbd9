import type { Doubt, Method } from '../../api/types';
import { confidence } from '../../shell/wording';
import type { Workspace } from '../../shell/workspace.svelte';
import { relabel } from './answers';
import { answerIn, goldOf, noteIn, sameAnswer, samePlace, saveRuling } from './docket';
import type { Answer, Docket, Matter, Place } from './docket';

/** The gold labels that a model doubts, as one run of the check found them. */
export class DoubtDocket implements Docket {
  #open = $state.raw<Doubt[]>([]);
  /** What a ruling replaced, where that was not the votes' doing. */
  readonly #replaced = new WeakMap<Matter, { answer: Answer; reason: string }>();
  readonly #found: Doubt[];
  readonly #workspace: Workspace;
  readonly #terms: { method: Method };

  constructor(workspace: Workspace, terms: { method: Method }, found: Doubt[]) {
    this.#workspace = workspace;
    this.#terms = terms;
    this.#found = this.#open = found;
  }

  get left(): number {
    return this.#open.length;
  }

  /** Each review is read when its turn comes. */
  reload(): Promise<void> {
    return Promise.resolve();
  }

  async first(wanted: (place: Place) => boolean): Promise<Matter | null> {
    for (const doubt of this.#open.filter(wanted)) {
      const matter = await this.#matterOf(doubt);
      if (matter) return matter;
      this.#close(doubt);
    }
    return null;
  }

  async rule(matter: Matter, answer: Answer, reason: string): Promise<void> {
    const replaced = this.#replaced.get(matter);
    const isKept = sameAnswer(answer, replaced?.answer ?? null);
    // Writing it again would only erase the reason for it.
    if (!isKept || reason) await this.#write(matter, answer, reason);
    this.#close(matter);
  }

  async takeBack(matter: Matter): Promise<void> {
    const { backend, status } = this.#workspace;
    const { review, clause } = matter;
    const replaced = this.#replaced.get(matter);
    if (replaced) await this.#write(matter, replaced.answer, replaced.reason);
    else await status.save(backend.call('reopen', { review, method: this.#terms.method, clause }));
    const open = [...this.#open, ...this.#found.filter((doubt) => samePlace(doubt, matter))];
    this.#open = open.sort((a, b) => b.margin - a.margin);
  }

  #write(matter: Matter, answer: Answer, reason: string): Promise<void> {
    return saveRuling(this.#workspace, this.#terms.method, matter, answer, reason);
  }

  #close(place: Place): void {
    this.#open = this.#open.filter((doubt) => !samePlace(doubt, place));
  }

  /** Null where the label that was doubted has gone since the check. */
  async #matterOf(doubt: Doubt): Promise<Matter | null> {
    const { backend, project } = this.#workspace;
    const { review, clause } = doubt;
    const { id, text, clauses, excluded, rounds } = await backend.call('inspect', { review });
    const gold = goldOf({ rounds });
    const answer = gold && answerIn(gold, clause);
    if (!project || !gold || excluded || answer?.label !== doubt.gold) return null;

    const { labels, links } = gold;
    const suggested = relabel(project.scheme, { clause, labels, links }, answer, doubt.suggested);
    const margin = confidence(doubt.margin).replace('%', ' points');
    const options = [
      { ...answer, standing: true, backing: 'Keep gold' },
      { ...suggested, standing: false, backing: `Take the model’s label, likelier by ${margin}` },
    ];
    const reason = noteIn(gold, clause);
    const remark = doubt.ruled ? `This label is your own ruling. ${reason}` : undefined;
    const matter = { review, clause, id, text, clauses, labels, links, options, remark };
    if (doubt.ruled) this.#replaced.set(matter, { answer, reason });
    return matter;
  }
}
