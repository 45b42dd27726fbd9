import { Fetched } from '../api/fetched.svelte';
import { Job } from '../api/job.svelte';
import type { SecondLook } from '../api/types';
import type { Reviews } from '../desk/reviews';
import { clauseAt } from '../review/text';
import type { Uses } from '../services/context';

/** Those further down come into the list as it is worked through. */
const LISTED = 200;

/** The annotator's own labels that are worth a second look, and their place among them. */
export class SecondLooks {
  readonly job: Job;
  /** Null where the search was cancelled. */
  readonly found: Fetched<SecondLook[] | null>;
  selected = $state(0);

  constructor(private readonly services: Uses<'backend' | 'navigation'> & { reviews: Reviews }) {
    const { backend } = services;
    this.job = new Job(backend);
    this.found = new Fetched(() => this.job.run((job) => backend.call('second_looks', { job })));
  }

  get entries(): SecondLook[] {
    return this.found.value?.slice(0, LISTED) ?? [];
  }

  /** The search runs outside the action queue. */
  show(): void {
    this.services.navigation.show('looks');
    this.found.value = undefined;
    this.selected = 0;
    void this.found.load();
  }

  select(index: number): void {
    this.selected = Math.max(0, Math.min(index, this.entries.length - 1));
  }

  /** Opens the chosen entry's review in a new round, with all that is doubted in that review. */
  async open(): Promise<void> {
    const entry = this.entries[this.selected];
    if (!entry) return;
    const desk = await this.services.reviews.open(entry.review);
    desk.looks = this.entries.filter(({ review }) => review === entry.review);
    desk.nextLook = () => this.#goOn(entry.review);
    if (desk.round.status === 'finished') await desk.showNextRound();
    desk.moveTo(clauseAt(desk.round.clauses, entry.clause.start));
  }

  /** Removes a review from the list, and opens the entry that followed it. */
  async #goOn(review: string): Promise<void> {
    const isLeft = (entry: SecondLook) => entry.review !== review;
    const next = this.entries.slice(0, this.selected).filter(isLeft).length;
    this.found.value = this.found.value?.filter(isLeft);
    this.select(next);
    if (next < this.entries.length) await this.open();
    else this.services.navigation.show('looks');
  }
}
